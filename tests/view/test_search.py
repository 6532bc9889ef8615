from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from nrl_core.base.dataset import Labels
from nrl_core.view.search import Finder
from tests.support.graphs import collection, dataset

NAMES = ["Ann", "Anna", "Smith, John", "Mary Lee", "Leeds", "TP53"]


@pytest.fixture(scope="module")
def find():
    city = Labels(("Leeds", "New York"), np.array([0, 0, 1, -1, 1, 1]))
    columns = {"City": city, "Age": np.array([30, 41, np.nan, 52, 41, 18])}
    data = replace(dataset(nx.star_graph(5), [0, 1, 0, 1, 0, 1]), names=np.array(NAMES, object), columns=columns)
    return Finder(data).find


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (" ANN ", [0]),
        ("An", [0, 1]),
        ("smith, john", [2]),
        ("Mary L", [3]),
        ("3", [3]),
        ("Leeds", [4]),
        ("city: leeds", [0, 1]),
        ("new york", [2, 4, 5]),
        ("York", [2, 4, 5]),
        ("class 1", [1, 3, 5]),
        ("age = 41", [1, 4]),
        ("Age>=41", [1, 3, 4]),
        ("degree > 1", [0]),
        ("tp53\r\nSmith, John\r\nAnn\r\n", [5, 2, 0]),
        ("'Anna', 'TP53', Anna", [1, 5]),
        ("Anna TP53", [1, 5]),
    ],
)
def test_exact_names_win_and_columns_and_lists_are_searched(find, text, rows):
    found = find(text)
    assert found.rows.tolist() == rows and not found.missing


@pytest.mark.parametrize("text", ["Zed", "age > old", "age >", "height > 2", "Mary Shelley", "(", "city > Leeds"])
def test_what_matches_nothing_is_reported_whole(find, text):
    assert find(text).words == f"Not found: {text}." and not len(find(text).rows)


def test_a_list_reports_its_missing_terms_and_takes_no_part_of_a_name(find):
    found = find("Anna; TP5; BRCA1; TP53")
    assert found.rows.tolist() == [1, 5] and found.words == "Found 2 of 4. Not found: TP5, BRCA1."


def test_a_number_finds_one_graph_of_a_collection():
    assert Finder(collection([nx.path_graph(3)] * 60)).find("5").rows.tolist() == [5]
