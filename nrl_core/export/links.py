"""Suggested links as a table, with the evidence that a reader needs in order to trust it."""

from dataclasses import dataclass

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.evaluation.link_scorers import AdamicAdar
from nrl_core.evaluation.links import BASELINE
from nrl_core.evaluation.splits import unlinked_count
from nrl_core.export.outcome import Outcome
from nrl_core.export.tables import Columns, as_excel, texts
from nrl_core.runs.imported import method_title

MOST_NAMED = 8
FEW_EDGES = 100
MEANINGS = {
    "source, target": "Two nodes with no edge between them in either direction. Their order means nothing.",
    "score": "Higher is likelier. It orders the pairs, and is not a probability.",
    "shared_neighbours, via": f"How many nodes are linked to both, and up to {MOST_NAMED} of them, least linked first.",
    "adamic_adar": "A score that needs no embedding: each shared neighbour counts 1 / log(its degree).",
}


def _via(data: Dataset, pairs: np.ndarray) -> np.ndarray:
    """A neighbour with few links says more about a pair than a hub does."""
    graph, names = data.graph, data.display_names
    shared = graph.simple[pairs[:, 0]].multiply(graph.simple[pairs[:, 1]]).tocsr()
    lists = [shared.indices[start:end] for start, end in zip(shared.indptr, shared.indptr[1:], strict=False)]
    lists = [each[np.lexsort((each, graph.degrees[each]))] for each in lists]
    return texts(["; ".join([*names[each[:MOST_NAMED]], *(["…"] if len(each) > MOST_NAMED else [])]) for each in lists])


def link_table(data: Dataset, found: Record) -> Columns:
    """The likeliest first. A pair has no direction."""
    pairs = found.arrays["pairs"]
    first, second = pairs.T
    columns = {"source": data.ids[first], "target": data.ids[second]}
    if data.names is not None:
        columns |= {"source_name": data.names[first], "target_name": data.names[second]}
    return columns | {
        "score": found.arrays["scores"],
        "shared_neighbours": found.arrays["shared_neighbours"].astype(int),
        "rank": np.arange(1, len(pairs) + 1),
        "adamic_adar": AdamicAdar(data.graph).pairs(pairs),
        "via": _via(data, pairs),
    }


@dataclass(frozen=True)
class Trial:
    """How the top of the list did when some edges were hidden. AUC says little about that: it is over all pairs."""

    hidden: int
    top: int
    hits: int
    baseline_hits: int
    chance_hits: float

    @classmethod
    def of(cls, data: Dataset, tested: Record) -> "Trial":
        hidden, top = len(tested.arrays["held_out_pairs"]), tested.facts["link_k"]
        ours, theirs = (round(top * tested.scores[f"{name}_precision_at_k"]) for name in ("link", "adamic_adar"))
        return cls(hidden, top, ours, theirs, top * hidden / (hidden + unlinked_count(data.graph)))

    @property
    def words(self) -> str:
        chance = f"about {self.chance_hits:.1f}" if self.chance_hits >= 0.05 else "none"
        return (
            f"With {self.hidden:,} known edges hidden, the embedding's top {self.top} pairs held {self.hits} of them. "
            f"Adamic–Adar's held {self.baseline_hits}, and a guess would hold {chance}."
        ) + (" So small a test is rough." if self.hidden < FEW_EDGES else "")


def link_workbook(outcome: Outcome) -> bytes:
    """A spreadsheet keeps names such as SEPT2 as text, and has room to say where the list came from."""
    assert outcome.new_links
    run, data = outcome.shown_run, outcome.data
    facts = run.record.facts
    scorer = outcome.new_links.facts.get("scorer", facts.get("link_scorer", "cosine"))
    about = {
        "Data": f"{data.card.title}: {data.graph.nodes:,} nodes, {data.graph.edges:,} edges",
        "Method": method_title(run.algorithm),
        "Settings": ", ".join(f"{name} = {value}" for name, value in (run.parameters | facts["options"]).items()),
        "Scored by": "Adamic–Adar, which does not use the embedding" if scorer == BASELINE else scorer,
        "Test": Trial.of(data, run.record).words if "link_k" in facts else "None: this run held no edges out.",
        "Notes": " ".join(outcome.new_links.notes),
        "Run": f"{run.id}, NRL Explorer {facts['version']}",
    }
    about = {name: words for name, words in about.items() if words} | MEANINGS
    sheets = {"Links": link_table(data, outcome.new_links)}
    return as_excel(sheets | {"About": {"what": texts(list(about)), "is": texts(list(about.values()))}})
