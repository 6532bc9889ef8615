from pathlib import Path

import nrl_core as nrl
from nrl_core.analysis.profile import Profiler


def test_a_feature_saved_without_its_name_is_profiled_once_as_its_column():
    data = nrl.load(Path(__file__).parent / "release_0_2" / "run.nrl")
    assert data.feature_names == ("age",)
    assert not any(each.is_feature for each in Profiler(data).variables)
