"""Calling the library changes nothing in the caller's process."""

import os
import subprocess
import sys

import pytest

from tests.support.servers import ROOT

SCRIPT = """
import locale, logging, os, random, signal, sys, warnings
import numba, numpy as np, pandas, scipy.linalg, sklearn.cluster, threadpoolctl, torch
from numba.core import caching, dispatcher

numba.get_num_threads()  # Numba's first use of its threads resets OpenMP's limit, whoever makes it.
torch.set_num_threads(3)
threadpoolctl.threadpool_limits(2, "blas")

def state():
    patchable = (numba, dispatcher, caching, torch, np)
    return {
        "environment": dict(os.environ),
        "functions": {(m.__name__, k): id(v) for m in patchable for k, v in vars(m).items() if callable(v)},
        "threads": (torch.get_num_threads(), numba.get_num_threads()),
        "pools": {each["filepath"]: each["num_threads"] for each in threadpoolctl.threadpool_info()},
        "random": (torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()),
        "modes": (torch.is_grad_enabled(), torch.get_default_dtype(), np.geterr(), sys.getrecursionlimit()),
        "handlers": (signal.getsignal(signal.SIGINT), list(logging.root.handlers), logging.root.level),
        "locale": locale.setlocale(locale.LC_ALL),
    }

locale.setlocale(locale.LC_ALL, "")
before = state()
import nrl_core as nrl
nrl.project(nrl.run("karate", "node2vec").vectors, "umap")
nrl.run("karate", "gcn", epochs=10)
after = state()
for name in ("functions", "pools"):  # Modules and libraries that were loaded meanwhile change nothing.
    after[name] = {key: after[name][key] for key in before[name]}
assert after == before, [(name, after[name]) for name in before if before[name] != after[name] and name != "random"]
"""


@pytest.mark.usefixtures("home")
def test_training_and_projecting_leave_the_process_as_it_was():
    environment = {name: value for name, value in os.environ.items() if name != "THP_MEM_ALLOC_ENABLE"}
    environment["LC_ALL"] = "C.UTF-8"
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_our_own_workers_ask_torch_for_huge_pages(pool):
    assert pool.submit(os.getenv, "THP_MEM_ALLOC_ENABLE").result(120) == "1"
