"""The server's safe defaults, under both ways of starting it."""

import socket
import subprocess
import sys

import psutil
import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nrl_core.version import VERSION
from tests.support.servers import LAUNCH, serving, wait_until

STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", "dashboard/app.py", "--server.headless=true"]


@pytest.mark.parametrize(
    "start", [{}, {"command": STREAMLIT_RUN, "port_flag": "--server.port"}], ids=["ours", "streamlit"]
)
def test_listens_on_loopback_checks_the_host_and_leaves_no_orphan(tmp_path, start):
    with serving(tmp_path, **start) as server:
        process = psutil.Process(server.process.pid)
        assert {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
        assert requests.get(server.url, headers={"Host": "elsewhere.example"}).status_code == 400
        assert requests.get(server.url, headers={"Host": "localhost"}).ok
        assert "class LinkedView" in requests.get(f"{server.url}/linked-view/{VERSION}/view.js").text
        stream = server.url.replace("http", "ws") + "/_stcore/stream"
        with pytest.raises(InvalidStatus), connect(stream, origin="http://elsewhere.example"):
            pass
        with connect(stream, origin=server.url) as accepted:
            assert accepted.ping().wait(30)

        workers = wait_until(lambda: len(found := process.children()) >= 4 and found)
        process.kill()
        server.process.wait()
        wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in workers))


def test_a_busy_port_gets_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = subprocess.run([*LAUNCH, f"--port={taken.getsockname()[1]}"], capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Cannot listen on 127.0.0.1")
    assert result.stderr.count("\n") == 1
