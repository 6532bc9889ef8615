"""Downloads, against a server on loopback."""

import hashlib
import pickle
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from nrl_core.datasets.catalog import Remote, entries
from nrl_core.datasets.download import fetch
from nrl_core.datasets.named import load_entry
from nrl_core.datasets.planetoid import unpickled
from nrl_core.errors import DownloadError, InputError, NrlError

EDGES = "".join(f"{node} {node + 1}\n" for node in range(20_000)).encode()
SHA256 = hashlib.sha256(EDGES).hexdigest()


class Replies(BaseHTTPRequestHandler):
    def do_GET(self):
        status, length, body = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("NRL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NRL_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Replies) as running:
        running.replies = [(200, None, EDGES)]
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def served_from(port, sha256=SHA256):
    return replace(entries()["routers"], remotes=(Remote("Path/edges.txt", f"http://127.0.0.1:{port}/e", sha256),))


def test_a_set_is_downloaded_once_with_progress(server, tmp_path, capfd):
    entry, heard = served_from(server.server_port), []
    assert not entry.is_ready()
    assert load_entry(entry, {}, heard.append).graph.edges == 20_000
    assert heard == sorted(heard) and 0 < heard[0] < 0.5 and heard[-1] == 1
    assert (tmp_path / "home/downloads/Path/edges.txt").read_bytes() == EDGES
    assert entry.is_ready() and not server.replies
    assert load_entry(entry, {}).graph.edges == 20_000
    assert capfd.readouterr() == ("", "")


def test_nrl_data_comes_first(server, tmp_path):
    (tmp_path / "data/Path").mkdir(parents=True)
    (tmp_path / "data/Path/edges.txt").write_text("0 1")
    assert load_entry(served_from(server.server_port), {}).graph.edges == 1
    assert server.replies


@pytest.mark.parametrize(
    ("reply", "sha256", "cause"),
    [
        ((200, len(EDGES), EDGES[:100_000]), None, "was cut off"),
        ((200, None, EDGES + b"1 5\n"), SHA256, "wrong checksum"),
        ((404, None, b"gone"), SHA256, "answered 404; it does not offer.*save http://127.0.0.1.* as .*downloads"),
        ((503, None, b"busy"), SHA256, "try again later"),
        ((200, None, b"<html>Sign in to the wifi</html>"), None, "was damaged"),
    ],
    ids=["cut off", "altered", "missing", "busy", "login page"],
)
def test_a_failure_is_one_sentence_and_a_retry_works(server, tmp_path, reply, sha256, cause):
    server.replies.insert(0, reply)
    entry = served_from(server.server_port, sha256)
    with pytest.raises(DownloadError, match=cause):
        load_entry(entry, {})
    assert not list((tmp_path / "home/downloads/Path").iterdir())
    assert load_entry(entry, {}).graph.edges == 20_000


def test_a_certificate_failure_is_named(server):
    entry = served_from(server.server_port)
    plain = entry.remotes[0]
    with pytest.raises(DownloadError, match="certificate"):
        load_entry(replace(entry, remotes=(replace(plain, url=plain.url.replace("http:", "https:")),)), {})


def test_running_out_of_memory_keeps_a_good_download(server, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("nrl_core.datasets.named._from_files", exhausted)
    entry = served_from(server.server_port)
    with pytest.raises(NrlError, match="not enough free memory"):
        load_entry(entry, {})
    assert entry.remotes[0].download_path.exists()


def test_offline():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match="cannot be reached; check the connection"):
            load_entry(served_from(silent.getsockname()[1]), {})


def test_a_pickle_cannot_call_a_function(tmp_path):
    class Toucher:
        def __reduce__(self):
            return (tmp_path / "touched").touch, ()

    (tmp_path / "ind.x").write_bytes(pickle.dumps(Toucher()))
    with pytest.raises(InputError, match="not plain data"):
        unpickled(tmp_path / "ind.x")
    assert not (tmp_path / "touched").exists()


def test_checksums_match_the_copies_under_nrl_data(nrl_data):
    remotes = [remote for entry in entries().values() for remote in entry.remotes if remote.sha256]
    assert len(remotes) > 25
    for remote in remotes:
        assert hashlib.sha256((nrl_data / remote.path).read_bytes()).hexdigest() == remote.sha256


def test_a_large_file_takes_most_of_the_progress_bar(server):
    url, shares = f"http://127.0.0.1:{server.server_port}/e", []
    remotes = (Remote("Path/large.txt", url, kilobytes=9), Remote("Path/small.txt", url, kilobytes=1))
    server.replies *= 2
    fetch(replace(entries()["routers"], remotes=remotes), shares.append)
    assert shares == sorted(shares) and pytest.approx(0.9) in shares
