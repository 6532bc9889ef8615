"""Where the server listens, and whether it does yet. Light enough for the launcher to import."""

import threading

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
"""The names under which only this machine can reach the server."""

listening = threading.Event()
