"""Fixtures that every test can use."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import nrl_core as nrl
from nrl_core.jobs.pool import WorkerPool

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test touches the user's own runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NRL_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty store for one test."""
    monkeypatch.setenv("NRL_HOME", str(tmp_path / "home"))
    # Under a limit on file size, Python would leave half-written bytecode in the installation.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return tmp_path / "home"


@pytest.fixture
def run(home):
    return nrl.run("karate", "svd", dimensions=4)


@pytest.fixture(scope="session")
def pool():
    with WorkerPool(1) as workers:
        yield workers


@pytest.fixture(scope="session")
def nrl_data():
    """The folder of real benchmark data. A test that asks for it skips where there is none."""
    folder = os.environ.get("NRL_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("NRL_DATA does not name a folder of benchmark data")
    return Path(folder).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Browser tests share one server, so they stay in one process."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With NRL_NO_SKIPS set, as in CI, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("NRL_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipping is not allowed here: {report.longrepr[2]}"
    return report
