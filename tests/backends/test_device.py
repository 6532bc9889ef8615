"""Choosing the device and falling back to the CPU, with a simulated card; and a container's memory."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import nrl_core as nrl
from nrl_core.backends import device, training
from nrl_core.backends.sparse import Pattern
from nrl_core.base import memory
from nrl_core.base.graph import as_csr
from nrl_core.method import Inputs, Step


@pytest.fixture
def listed_card(monkeypatch):
    """Torch lists a card. Returns the list of the times that it was tried."""
    tried = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(device, "gpu_fault", lambda: tried.append(1) or "no kernel image is available")
    monkeypatch.delenv("NRL_DEVICE", raising=False)
    return tried


def test_a_small_graph_never_touches_the_card_and_a_faulty_one_is_named(listed_card, monkeypatch):
    small = nrl.embed("karate", "gcn", epochs=2)
    assert not listed_card
    monkeypatch.setattr(device, "LEAST_GPU_ELEMENTS", 10)
    large = nrl.embed("karate", "gcn", epochs=2)
    assert "no kernel image" in " ".join(large.notes) and np.array_equal(large.vectors, small.vectors)
    monkeypatch.setenv("NRL_DEVICE", "cpu")
    assert nrl.embed("karate", "gcn", epochs=2).notes == small.notes
    monkeypatch.setenv("NRL_DEVICE", "tpu")
    with pytest.raises(nrl.NrlError, match="NRL_DEVICE"):
        nrl.embed("karate", "gcn", epochs=2)


def test_a_training_that_outgrows_the_card_ends_on_the_cpu(monkeypatch):
    def steps_on(where):
        for progress in (0, 0.5, 1):
            if where == device.CUDA and progress == 1:
                raise torch.OutOfMemoryError
            yield Step(progress, np.array([where.type]))

    monkeypatch.setattr(training, "choose", lambda graph: (device.CUDA, ()))
    steps = list(training._with_fallback(steps_on, Inputs(None)))
    assert [(step.progress, step.vectors[0]) for step in steps] == [(0, "cuda"), (0.5, "cuda"), (1, "cpu")]
    assert "ran out of memory" in steps[-1].notes[0]


def test_a_containers_limit_counts_and_its_file_cache_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "CGROUP", tmp_path)
    for name, text in {"max": "1000", "current": "700", "stat": "anon 500\ninactive_file 200\n"}.items():
        (tmp_path / f"memory.{name}").write_text(text)
    assert (memory.total(), memory.available()) == (1000, 500)
    (tmp_path / "memory.max").write_text("max")
    assert memory.total() > 10**8


def test_a_transpose_stays_on_its_device_when_another_thread_asks_for_it():
    with device.using(torch.device("meta")):
        pattern = Pattern(as_csr(np.eye(3)))
    with ThreadPoolExecutor(1) as thread:
        transposed, places = thread.submit(lambda: pattern.transposed).result()
    assert transposed.columns.is_meta and places.is_meta
