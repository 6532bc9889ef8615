"""A real dashboard on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

ROOT = Path(__file__).parents[2]
LAUNCH = [sys.executable, "-c", "from dashboard.launch import main; main()", "--no-browser"]
NRL = [sys.executable, "-c", "import sys; from nrl_core.cli import main; sys.exit(main())"]


@dataclass
class Server:
    url: str
    home: Path
    process: subprocess.Popen

    @property
    def log(self):
        return (self.home / "server.log").read_text(encoding="utf-8", errors="replace")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def serving(home, *arguments, command=LAUNCH, port_flag="--port", cwd=ROOT, **variables):
    port = free_port()
    with (home / "server.log").open("a") as log:
        environment = os.environ | {"NRL_HOME": str(home)} | {name: str(value) for name, value in variables.items()}
        line = [*command, f"{port_flag}={port}", *arguments]
        process = subprocess.Popen(line, cwd=cwd, env=environment, stdout=log, stderr=log)
    base = f"/{arguments[arguments.index('--base-path') + 1]}" if "--base-path" in arguments else ""
    server = Server(f"http://127.0.0.1:{port}{base}", home, process)

    def is_up():
        assert process.poll() is None, server.log
        try:
            return requests.get(f"{server.url}/_stcore/health", timeout=5).ok
        except requests.RequestException:
            return False

    try:
        wait_until(is_up, 120)
        yield server
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
