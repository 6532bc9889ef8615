"""Each use of Streamlit's private parts, with the fault that calls for it. test_memory.py has the old widgets'."""

import subprocess
import sys
from pathlib import Path

import pytest
import streamlit

from tests.support.servers import ROOT

PAGE = """
import streamlit as st
st.fragment(lambda: st.text("progress"), run_every=1)()
st.text("scores")
"""
SERVER = """
import asyncio, sys
from types import SimpleNamespace
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from dashboard.server import streamlit_internals as internals

async def finished(sent):
    while not any(each.HasField("script_finished") for each in sent):
        await asyncio.sleep(0.01)
    print(*(each.delta.new_element.text.body for each in sent))

async def serve():
    files, sent = MemoryUploadedFileManager(""), []
    runtime = Runtime(RuntimeConfig(sys.argv[1], MemoryMediaFileStorage(""), files))
    await runtime.start()
    client = SimpleNamespace(write_forward_msg=sent.append, client_context=None)
    tab = runtime.connect_session(client, {})
    session = runtime._session_mgr.get_session_info(tab).session
%s
asyncio.run(serve())
"""
EARLY_POLL = """
    session.request_rerun(None)
    session._scriptrunner._script_thread.join()  # The loop is held up, so nothing has been sent.
    (fragment,) = session._fragment_storage._fragments
    session.request_rerun(ClientState(fragment_id=fragment, is_auto_rerun=True))
    await finished(sent)
"""
RESOURCE_PAGE = """
import streamlit as st
from dashboard.server import streamlit_internals as internals

@st.cache_resource(scope="session", on_release=lambda _: print("released"))
def connection():
    print("made")

connection()
internals.forget_upload("dropped")
print(internals.is_open(internals.this_tab()))
"""
RECONNECTION = """
    files.add_file(tab, UploadedFileRec("dropped", "edges.csv", "text/csv", b"a,b"))
    session.request_rerun(None)
    await finished(sent)
    assert not files.get_files(tab, ["dropped"])
    runtime.disconnect_session(tab)
    print(internals.is_open(tab))
    assert runtime.connect_session(client, {}, existing_session_id=tab) == tab
    await asyncio.sleep(0.1)
    internals.forget_tab(tab)
    print(internals.is_open(tab))
    runtime.disconnect_session(tab)
    internals.forget_tab(tab)
    assert runtime._session_mgr.get_session_info(tab) is None
"""


def printed(folder, page, steps):
    (path := folder / "page.py").write_text(page)
    command = [sys.executable, "-c", SERVER % steps, str(path)]
    return subprocess.check_output(command, cwd=ROOT, text=True, timeout=120).split()


@pytest.mark.parametrize(("skips", "shown"), [(True, ["progress", "scores"]), (False, ["progress"])])
def test_the_whole_page_arrives(tmp_path, skips, shown):
    """A poll overtakes the messages of the script before it. The second case fails once Streamlit mends this."""
    assert printed(tmp_path, PAGE, ("    internals.skip_early_polls()" if skips else "") + EARLY_POLL) == shown


def test_a_tab_that_reconnects_is_open_though_its_session_scoped_resource_stays_released(tmp_path):
    """Once the resource is made again, it can take the place of `is_open`."""
    assert printed(tmp_path, RESOURCE_PAGE, RECONNECTION) == ["made", "True", "released", "False", "True"]


def test_streamlits_page_has_a_head_for_our_script_and_still_pushes_each_address():
    static = Path(streamlit.__file__).with_name("static")
    assert (static / "index.html").read_bytes().count(b"</head>") == 1
    assert any(b"history.pushState(" in script.read_bytes() for script in static.rglob("*.js"))


def test_streamlits_page_still_listens_to_its_socket_in_the_way_that_is_batched():
    scripts = Path(streamlit.__file__).with_name("static").rglob("index*.js")
    assert any(b"websocket.addEventListener(`message`" in script.read_bytes() for script in scripts)


def test_no_other_file_reaches_into_streamlit():
    for path in ROOT.glob("dashboard/**/*.py"):
        text = path.read_text(encoding="utf-8")
        is_private = any(each in text for each in ("streamlit.runtime", "from streamlit import", "_stcore/"))
        assert is_private == (path.name == "streamlit_internals.py"), path
