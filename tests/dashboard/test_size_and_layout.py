from dataclasses import replace

import networkx as nx
import numpy as np
from streamlit.testing.v1 import AppTest

from dashboard.explore import arranging
from dashboard.explore.session import Session
from tests.support.graphs import dataset


def popover(session, data):
    from dashboard.explore import arranging

    arranging.choose(session, data)


def test_a_column_sizes_the_nodes_and_two_place_them_also_after_a_reload():
    columns = {"Staff, all": np.array([9.0, 1, 4]), "lat": np.array([50.0, 51, 48]), "lon": np.array([3.0, -1, 2])}
    data, session = replace(dataset(nx.path_graph(3)), columns=columns), Session()
    app = AppTest.from_function(popover, args=(session, data), default_timeout=60).run()
    assert arranging.sizes(session, data).title == "Degree" and arranging.placed(session, data) is None

    app.selectbox[0].select("Column: Staff, all").run()
    app.toggle[0].set_value(True).run()
    assert arranging.sizes(session, data).factors.argsort().tolist() == [1, 2, 0]
    assert arranging.placed(session, data).caption == "Placed by lon and lat"

    app.selectbox[1].select("Staff, all").run()
    reloaded = Session(choices=session.choices)
    again = AppTest.from_function(popover, args=(reloaded, data), default_timeout=60).run()
    assert [box.value for box in again.selectbox] == ["Column: Staff, all", "Staff, all", "lat"]
    assert arranging.placed(reloaded, data).points.argsort(axis=0).T.tolist() == [[1, 2, 0], [2, 0, 1]]
