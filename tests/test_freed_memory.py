import platform

import numpy as np
import psutil
import pytest

from nrl_core.base import memory


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked")
def test_memory_freed_between_live_arrays_goes_back_to_the_system():
    arrays = [np.ones(100_000, np.uint8) for _ in range(1000)]
    arrays = arrays[::50]
    before = psutil.Process().memory_info().rss
    memory.return_freed()
    assert before - psutil.Process().memory_info().rss > 50e6
