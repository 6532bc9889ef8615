"""Speed beside the peers. Run one with `python -m benchmarks.NAME`."""

from nrl_core.backends import prepare_process

prepare_process()
