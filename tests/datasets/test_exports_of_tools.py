"""A random graph and node table as pandas, R, Excel and a database write them: the same graph, or a question."""

import csv
import io
from datetime import date, timedelta

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from nrl_core.datasets import File, ReadOptions, read
from nrl_core.datasets.advice import QuestionError

CASES = 16
SYLLABLES = ["ka", "lo", "mi", "ru", "te", "na", "vo", "si", "be", "du"]


def word(rng, parts=3):
    return "".join(rng.choice(SYLLABLES, parts))


def random_graph(rng):
    nodes, seed = int(rng.integers(15, 120)), int(rng.integers(1e6))
    graph = [
        nx.gnm_random_graph(nodes, int(nodes * rng.uniform(1.2, 4)), seed),
        nx.barabasi_albert_graph(nodes, 2, seed),
        nx.watts_strogatz_graph(nodes, 4, 0.3, seed),
    ][rng.integers(3)]
    numbers = rng.permutation(nodes) if rng.random() < 0.5 else np.arange(nodes)
    ids = [
        numbers + rng.integers(2),
        rng.choice(90_000, nodes, replace=False) + 10_000,
        np.array([f"P{number}" for number in numbers]),
        np.array(["".join(SYLLABLES[int(digit)] for digit in f"{number:03}").title() for number in numbers]),
    ][rng.integers(4)]
    return ids, np.array(graph.edges)


def with_extras(rng, columns, rows):
    """Up to three columns that mean nothing for the graph, all in any order and under meaningless names."""
    extras = [
        np.arange(rows) + rng.integers(1, 500),
        rng.integers(1, rng.integers(3, 10), rows),
        rng.integers(1, 6, rows),
        rng.random(rows).round(4) + 0.01,
        rng.choice(["yes", "no"], rows),
        rng.choice([word(rng) for _ in range(4)], rows),
        [str(date(2020, 1, 1) + timedelta(int(days))) for days in rng.integers(0, 900, rows)],
        rng.integers(1_500_000_000, 1_700_000_000, rows),
    ]
    columns = [*columns, *(extras[at] for at in rng.permutation(len(extras))[: rng.integers(4)])]
    names = [f"{word(rng, 2)}_{letter}{letter}" for letter in rng.permutation(list("pqrstw"))[: len(columns)]]
    return pd.DataFrame({names[at]: columns[at] for at in rng.permutation(len(columns))}), names


def as_pandas(frame):
    return frame.to_csv().encode()


def as_r(frame):
    return frame.set_axis([str(row + 1) for row in frame.index]).to_csv(quoting=csv.QUOTE_NONNUMERIC).encode()


def as_r_table(frame):
    named = frame.set_axis([str(row + 1) for row in frame.index])
    return named.to_csv(sep=" ", quoting=csv.QUOTE_NONNUMERIC, index_label=False).encode()


def as_excel(frame):
    stream = io.BytesIO()
    frame.to_excel(stream, index=False)
    return stream.getvalue()


def as_sql(frame):
    keyed = frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="id"))
    return keyed.to_csv(sep="\t", na_rep="\\N").encode()


def is_the_graph(data, edges, teams, label):
    found = data.labels if data.card.labels == label else data.columns.get(label)
    return (
        set(map(frozenset, data.ids[data.graph.pairs].tolist())) == edges
        and found is not None
        and dict(zip(data.ids, np.array(found.names)[found.values], strict=True)) == teams
    )


def outcome(seed, write):
    """How many questions it took to reach the graph that was written. Any other graph fails."""
    rng = np.random.default_rng(seed)
    ids, pairs = random_graph(rng)
    pairs = rng.permutation(pairs) if rng.random() < 0.5 else pairs
    order, teams = rng.permutation(len(ids)), rng.choice(["red", "green", "blue"], len(ids))
    edge_table, edge_names = with_extras(rng, list(ids[pairs.T]), len(pairs))
    node_table, node_names = with_extras(rng, [ids[order], teams[order]], len(ids))
    files = File("one", write(edge_table)), File("other", write(node_table))
    right, options = {*edge_names[:2], node_names[0], True, "edges"}, {}
    for questions in range(4):
        reading = read(*files, ReadOptions(**options))
        if not isinstance(reading.error, QuestionError):
            texts = ids.astype(str)
            expected = set(map(frozenset, texts[pairs].tolist())), dict(zip(texts, teams, strict=True))
            assert is_the_graph(reading.result(), *expected, node_names[1]), (seed, reading.result().how_read)
            return questions
        answers = [answer.options for answer in reading.error.answers if set(answer.options.values()) <= right]
        assert answers, (seed, str(reading.error))
        options |= answers[0]
    raise AssertionError(f"Case {seed} never stops asking.")


@pytest.mark.parametrize("write", [as_pandas, as_r, as_r_table, as_excel, as_sql])
def test_the_same_graph_or_a_question_that_leads_to_it(write):
    start = sum(map(ord, write.__name__))
    questions = [outcome(seed, write) for seed in range(start, start + (CASES // 4 if write is as_excel else CASES))]
    assert np.mean(np.array(questions) == 0) >= 0.6
