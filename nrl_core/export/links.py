"""The workbook of suggested links, which says where the list came from and how it did when tested."""

from nrl_core.evaluation.links import RANKINGS
from nrl_core.evaluation.links.table import MOST_NAMED, link_table
from nrl_core.evaluation.links.trial import Trial
from nrl_core.export.outcome import Outcome
from nrl_core.export.tables import as_excel, texts
from nrl_core.runs.imported import method_title

MEANINGS = {
    "score": "Higher is likelier. It orders the pairs, and is not a probability.",
    "shared_neighbours, via": f"How many nodes are linked to both, and up to {MOST_NAMED} of them, least linked first.",
    "adamic_adar": RANKINGS["adamic_adar"].about,
    "l3": RANKINGS["l3"].about,
    "hit_rate": "The share of hidden edges in the same stretch of the list, in the test. Empty if it was not tested.",
    "evidence": "What joins the two nodes, and the cosine of their vectors where the ranking uses them.",
}


def link_workbook(outcome: Outcome) -> bytes:
    """A spreadsheet keeps names such as SEPT2 as text, and has room for the notes."""
    assert outcome.new_links
    run, data = outcome.shown_run, outcome.data
    facts, ranking, trial = run.record.facts, RANKINGS[outcome.new_links.facts["ranking"]], Trial.of(data, run.record)
    order = " and ".join(data.side_names) + ", in that order." if data.side_names else "Their order means nothing."
    about = {
        "Data": f"{data.card.title}: {data.graph.nodes:,} nodes, {data.graph.edges:,} edges",
        "Method": method_title(run.algorithm),
        "Settings": ", ".join(f"{name} = {value}" for name, value in (run.parameters | facts["options"]).items()),
        "Ranked by": f"{ranking.title}. {ranking.about}",
        "Test": f"{trial.words} {trial.vectors_words}".strip() if trial else "None: this run held no edges out.",
        "Notes": " ".join(outcome.new_links.notes),
        "Run": f"{run.id}, NRL Explorer {facts['version']}",
        "source, target": f"Two nodes with no edge between them in either direction. {order}",
    }
    about = {name: words for name, words in about.items() if words} | MEANINGS
    sheets = {"Links": link_table(data, outcome.new_links)}
    return as_excel(sheets | {"About": {"what": texts(list(about)), "is": texts(list(about.values()))}})
