"""The server ends cleanly when it is asked to."""

import psutil
import pytest

from tests.support.servers import serving, wait_until

pytestmark = pytest.mark.usefixtures("home")


def test_sigterm_leaves_no_worker_and_no_warning(tmp_path):
    with serving(tmp_path) as server:
        process = psutil.Process(server.process.pid)
        helpers = wait_until(lambda: len(found := process.children()) >= 5 and found)
        process.terminate()
        assert server.process.wait(120) == 0
        # The resource trackers are the last to go, and it is they that would warn.
        wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in helpers))
    assert len(server.log.splitlines()) == 1, server.log
