"""The command and the nginx configuration that docs/hosting.md prints, with only names, ports and folders changed."""

import io
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_exchange import EDGES, IDS, download, drop, visit
from tests.support.explorer import Explorer
from tests.support.servers import ROOT, free_port, wait_until
from tests.support.visitors import serving_a_class

NAME = "class.localhost"
"""Browsers take any name under localhost for loopback."""
LOGIN = {"username": "ana", "password": "open sesame"}
PAGE = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8").replace("class.example.org", NAME)


def printed(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def configure(folder, port, upstream):
    def openssl(words):
        return subprocess.run(["openssl", *shlex.split(words)], cwd=folder, capture_output=True, check=True).stdout

    openssl(f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout nrl.key -out nrl.crt")
    (folder / "nrl.passwords").write_bytes(b"ana:" + openssl(f"passwd -6 '{LOGIN['password']}'"))
    site = printed("nginx").replace("/etc/nginx", str(folder)).replace("listen 443", f"listen 127.0.0.1:{port}")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    around = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch}"
    (folder / "nginx.conf").write_text(around + site.replace("http://127.0.0.1:8501", upstream) + "}")


@pytest.fixture
def proxied(tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    arguments, port = printed("sh").replace("--port 8501", "").split()[1:], free_port()
    with serving_a_class(tmp_path, *arguments) as server:
        configure(tmp_path, port, re.match(r"http://[^/]+", server.url)[0])
        proxy = subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        try:
            wait_until(lambda: is_listening(port))
            yield f"https://{NAME}:{port}/nrl", server
        finally:
            proxy.terminate()
            proxy.wait()


def test_under_a_sub_path_with_a_login(browser, proxied):
    url, server = proxied
    with browser.new_context(ignore_https_errors=True, http_credentials=LOGIN | {"password": "wrong"}) as stranger:
        assert stranger.new_page().goto(f"{url}/").status == 401
    with browser.new_context(ignore_https_errors=True, http_credentials=LOGIN) as context:
        context.set_default_timeout(180_000)
        page, problems = context.new_page(), []
        inside = (url, "blob:", "data:")
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url.startswith(inside) or problems.append(request.url))
        page.on("response", lambda response: response.status < 400 or problems.append(response.url))
        explorer = Explorer(page, url)
        page.goto(url)
        explorer.finished()
        wait_until(lambda: explorer.ink("embedding", "base") > 1000)

        visit(page, "Data")
        drop(page, **{"ties.csv": EDGES})
        explorer.press("Open in Explore")
        expect(page.get_by_text("About: 12 nodes")).to_be_visible()
        explorer.finished()
        explorer.tab("Export")
        assert pd.read_parquet(io.BytesIO(download(explorer, "Parquet")))["id"].tolist() == IDS
        assert download(explorer, "Both pictures, PNG").startswith(b"\x89PNG")
        run_file = download(explorer, "Run file")

        (cookie,) = (each for each in context.cookies() if each["name"] == "nrl_visitor")
        assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/nrl", True, True)
        page.reload()
        expect(page.get_by_text("About: 12 nodes")).to_be_visible()
        assert not problems

        context.clear_cookies()
        page.reload()
        expect(page.get_by_text("was never saved here")).to_be_visible()
        visit(page, "Runs")
        explorer.press("Open a run file")
        drop(page.get_by_role("dialog"), **{"run.nrl": run_file})
        expect(page.get_by_text("About: 12 nodes")).to_be_visible()
    assert len(server.log.splitlines()) == 1, server.log
