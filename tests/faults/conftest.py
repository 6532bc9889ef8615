import pytest

import nrl_core as nrl


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NRL_HOME", str(tmp_path / "home"))
    # Under a limit on file size, Python would leave half-written bytecode in the installation.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return tmp_path / "home"


@pytest.fixture
def run(home):
    return nrl.run("karate", "svd", dimensions=4)
