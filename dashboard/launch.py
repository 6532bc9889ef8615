"""The `nrl-dashboard` command."""

import argparse
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from dashboard.server.hosts import LOOPBACK, listening
from nrl_core.backends import prepare_process
from nrl_core.errors import InputError, NrlError

FIRST_PORT = 8501


def _host_names(host: str) -> list[str]:
    """The names by which a browser can rightly reach a server that listens on `host`."""
    if host not in ("0.0.0.0", "::"):
        return [f"[{host}]" if ":" in host else host]
    import psutil

    addresses = [each for found in psutil.net_if_addrs().values() for each in found if each.family == socket.AF_INET]
    name = socket.gethostname().lower()
    # Loopback goes first: Windows lists adapters that are not connected.
    return list(dict.fromkeys(["127.0.0.1", *(each.address for each in addresses), name, f"{name}.local"]))


def _free_port(host: str, wanted: int | None) -> int:
    problem = ""
    for port in range(FIRST_PORT, FIRST_PORT + 100) if wanted is None else [wanted]:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            return port
        except (OSError, OverflowError) as error:
            problem = str(getattr(error, "strerror", None) or error).partition(" (")[0].lower()
    raise InputError(
        f"Cannot listen on {host}, port {wanted or FIRST_PORT}: {problem}; choose another --port or --host."
    )


def _use_cluster(scheduler: str) -> None:
    """Tried before the server starts, so that a wrong address gets its sentence here."""
    from nrl_core.jobs.executors import connect

    connect(scheduler).shutdown()
    os.environ["NRL_SCHEDULER"] = scheduler


def _use_limits(assignments: list[str]) -> None:
    from nrl_core.jobs.hosting.limits import Limits

    os.environ["NRL_LIMITS"] = ",".join(filter(None, [os.environ.get("NRL_LIMITS"), *assignments]))
    Limits.from_environment()


def _open_browser(address: str) -> None:
    """Streamlit opens none for an `st.App`."""
    listening.wait()
    webbrowser.open(address)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="nrl-dashboard", description="Open NRL Explorer in the browser.")
    parser.add_argument("--port", type=int, help=f"default: the first free one from {FIRST_PORT}")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="another name to answer to")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send sweeps and folds to this Dask scheduler")
    parser.add_argument("--base-path", default="", metavar="PATH", help="serve under this path, as behind a proxy")
    parser.add_argument("--limit", action="append", default=[], metavar="NAME=VALUE", help="a limit for each visitor")
    arguments = parser.parse_args(argv)
    prepare_process()
    try:
        port = _free_port(arguments.host, arguments.port)
        if arguments.limit or "NRL_LIMITS" in os.environ:
            _use_limits(arguments.limit)
        if scheduler := arguments.scheduler or os.environ.get("NRL_SCHEDULER"):
            _use_cluster(scheduler)
    except NrlError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None
    # The server raises the signal again once it has shut down. By default that would skip Python's own clean-up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))

    names, base = _host_names(arguments.host), arguments.base_path.strip("/")
    addresses = [f"http://{name}:{port}" + (f"/{base}/" if base else "") for name in names[:3]]
    print("NRL Explorer is at", " and ".join(addresses), flush=True)
    if not arguments.no_browser:
        threading.Thread(target=_open_browser, args=addresses[:1], daemon=True).start()
    flags = [f"--server.allowedHosts={name}" for name in dict.fromkeys([*LOOPBACK, *names, *arguments.allow_host])]
    flags += [f"--server.address={arguments.host}", f"--server.port={port}", "--server.headless=true"]
    flags += [f"--server.baseUrlPath={base}"] if base else []
    # Streamlit's own greeting asks an outside service for this machine's public address.
    flags.append("--logger.hideWelcomeMessage=true")

    from streamlit.web import cli

    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")
