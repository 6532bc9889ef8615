"""Write the samples that come from NetworkX and scikit-learn again: python -m sample_graphs.rebuild"""

from pathlib import Path

import networkx as nx
import pandas as pd
from sklearn.datasets import load_digits


def save(name: str, rows: object, *columns: str) -> None:
    pd.DataFrame(rows, columns=columns).to_csv(Path(__file__).with_name(name), index=False, lineterminator="\n")


if __name__ == "__main__":
    karate = nx.karate_club_graph()
    save("karate_edges.csv", list(karate.edges), "source", "target")
    save("karate_nodes.csv", list(karate.nodes(data="club")), "id", "club")

    novel = nx.les_miserables_graph()
    rank = {name: position for position, name in enumerate(novel)}
    # In this order the characters are first mentioned just as NetworkX lists them.
    meetings = sorted(novel.edges(data="weight"), key=lambda edge: (rank[edge[1]], rank[edge[0]]))
    save("les_miserables.csv", meetings, "source", "target", "weight")

    davis = nx.davis_southern_women_graph()
    visits = [(woman, event) for woman in davis.graph["top"] for event in davis[woman]]
    save("southern_women.csv", visits, "woman", "event")

    pixels, digits = load_digits(return_X_y=True)
    rows = [(number, digit, *pixels[number].astype(int)) for number, digit in enumerate(digits)]
    save("digits.csv", rows, "id", "class", *(f"pixel_{number}" for number in range(64)))
