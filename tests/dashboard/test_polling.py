"""A poll that overtakes the messages of the script before it, as happens on a busy server."""

import subprocess
import sys

import pytest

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
from dashboard.server import polling

async def serve(page):
    runtime, sent = Runtime(RuntimeConfig(page, MemoryMediaFileStorage(""), MemoryUploadedFileManager(""))), []
    await runtime.start()
    tab = runtime.connect_session(SimpleNamespace(write_forward_msg=sent.append, client_context=None), {})
    session = runtime._session_mgr.get_session_info(tab).session
    session.request_rerun(None)
    session._scriptrunner._script_thread.join()  # The loop is held up, so nothing has been sent.
    (fragment,) = session._fragment_storage._fragments
    session.request_rerun(ClientState(fragment_id=fragment, is_auto_rerun=True))
    while not any(each.HasField("script_finished") for each in sent):
        await asyncio.sleep(0.01)
    print(*(each.delta.new_element.text.body for each in sent))

if sys.argv[2] == "True":
    polling.skip_early_polls()
asyncio.run(serve(sys.argv[1]))
"""


@pytest.mark.parametrize(("skips", "shown"), [(True, ["progress", "scores"]), (False, ["progress"])])
def test_the_whole_page_arrives(tmp_path, skips, shown):
    """The second case fails once Streamlit mends this itself, and the module can then go."""
    (page := tmp_path / "page.py").write_text(PAGE)
    command = [sys.executable, "-c", SERVER, str(page), str(skips)]
    assert subprocess.check_output(command, cwd=ROOT, text=True, timeout=60).split() == shown
