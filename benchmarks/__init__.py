"""Speed beside the peers. Run one with `python -m benchmarks.NAME`."""

from nrl_core.backends import use_huge_pages

use_huge_pages()
