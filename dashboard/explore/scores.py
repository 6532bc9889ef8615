"""Rows of figures: the headline one above the pictures, and those in the tabs."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.shared.text import counted
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.evaluation.links import RANKINGS
from nrl_core.evaluation.links.trial import Trial

FEW_CASES = 100
"""A score on fewer held-out cases says how many it has."""
CLUSTER_SCORES, CLASS_SCORES = ("purity",), ("accuracy", "micro_f1", "roc_auc")


@dataclass(frozen=True)
class Figure:
    label: str
    help: str
    baseline: str = ""
    baseline_label: str = ""


FIGURES = {
    "purity": Figure("Purity", "The share that belongs to its cluster's commonest class.", "chance_purity", "chance"),
    "nmi": Figure("NMI", "How much the clusters say about the classes: 0 is nothing, 1 is everything."),
    "ari": Figure("ARI", "Agreement on which pairs belong together: 0 is chance, 1 is perfect."),
    "clustering_accuracy": Figure(
        "Clustering accuracy", "The share that is right when each cluster is matched to one class."
    ),
    "modularity": Figure(
        "Modularity",
        "How many more edges lie inside clusters than chance would put there.",
        "leiden_modularity",
        "Leiden",
    ),
    "silhouette": Figure(
        "Silhouette", "How much nearer vectors are to their own cluster than to the next, from -1 to 1."
    ),
    "accuracy": Figure("Accuracy", "The share of held-out labels predicted rightly.", "majority_accuracy", "majority"),
    "micro_f1": Figure("Micro-F1", "F1 over all held-out labels together.", "majority_micro_f1", "majority"),
    "macro_f1": Figure("Macro-F1", "The mean of each class's F1, so that small classes count as much as large ones."),
    "precision": Figure("Precision", "Of those given a class, the share that has it; the mean over classes."),
    "recall": Figure("Recall", "Of those that have a class, the share that is given it; the mean over classes."),
    "link_auc": Figure(
        "Link AUC", "The chance that a held-out edge outscores an unlinked pair.", "adamic_adar_auc", "Adamic–Adar"
    ),
    "link_ap": Figure(
        "Link AP", "Average precision over held-out edges and as many unlinked pairs.", "adamic_adar_ap", "Adamic–Adar"
    ),
    "link_precision_at_k": Figure(
        "Precision@{link_k}",
        "Of the best-scoring pairs in the whole graph, the share that are held-out edges.",
        "adamic_adar_precision_at_k",
        "Adamic–Adar",
    ),
    "link_node_precision_at_k": Figure(
        "Per node @{link_node_k}",
        "Of each node's best-scoring partners, the share that are its held-out edges.",
        "adamic_adar_node_precision_at_k",
        "Adamic–Adar",
    ),
    "edge_accuracy": Figure(
        "Edge class accuracy",
        "Held-out edge classes predicted from {edge_operator} edge vectors.",
        "edge_majority_accuracy",
        "majority",
    ),
    "reconstruction_precision_at_k": Figure(
        "Precision@{reconstruction_k:,}", "Of the most similar pairs, the share that are edges."
    ),
    "reconstruction_map": Figure(
        "MAP", "How well each node ranks its own neighbours first; the mean average precision."
    ),
    "roc_auc": Figure(
        "ROC AUC", "The chance that a member of one class outscores one of the other; guessing gives 0.5."
    ),
}


def _cases(name: str, record: Record) -> int | None:
    """How many held-out cases a score rests on, where that is known."""
    arrays = record.arrays
    if name in CLUSTER_SCORES and len(arrays.get("cluster_rows", ())) < len(arrays.get("clusters", ())):
        return len(arrays["cluster_rows"])
    if name in CLASS_SCORES and "split_test" in arrays and "fold_accuracies" not in record.facts:
        return len(arrays["split_test"])
    return len(arrays["held_out_pairs"]) if name in ("link_auc", "link_ap") and "held_out_pairs" in arrays else None


def _markup(name: str, label: str, value: str, beside: str, help: str) -> str:
    figure = f"<b>{value}<small>{escape(beside)}</small></b>"
    return f'<div data-score="{name}" title="{escape(help)}"><small>{escape(label)}</small>{figure}</div>'


def _cell(name: str, record: Record, unit: str) -> str:
    figure, scores = FIGURES[name], record.scores
    beside = f"± {scores[f'{name}_deviation']:.2f} " if f"{name}_deviation" in scores else ""
    beside += f"{figure.baseline_label} {scores[figure.baseline]:.2f}" if figure.baseline in scores else ""
    label, help = (text.format_map(record.facts) for text in (figure.label, figure.help))
    if (cases := _cases(name, record)) is not None and cases < FEW_CASES:
        label += f", on only {counted(cases, 'edge' if name.startswith('link') else unit or 'case')}"
    return _markup(name, label, f"{scores[name]:z.2f}", beside, help)


def _cells(record: Record | None, names: Iterable[str], unit: str = "") -> str:
    return "".join(_cell(name, record, unit) for name in names if name in record.scores) if record else ""


def figure_row(record: Record | None, *names: str, unit: str = "") -> None:
    st.html(f'<div class="nrl-scores">{_cells(record, names, unit)}</div>')


def headline_names(data: Dataset, record: Record) -> tuple[str, str]:
    """The score of the clusters, and that of the classes."""
    several = data.labels is not None and data.labels.several
    structural = "modularity" if "modularity" in record.scores else "silhouette"
    return "purity" if "purity" in record.scores else structural, "micro_f1" if several else "accuracy"


def _links_cell(findings: Findings) -> str:
    if (trial := Trial.of(findings.data, findings.link_scores())) is None:
        return ""
    label = (
        f"Hidden links among the first {trial.top}"
        if trial.hidden >= FEW_CASES
        else f"Hidden links found, of only {trial.hidden}"
    )
    rival = f"{RANKINGS[trial.best_index].title} finds {trial.hits[trial.best_index]}"
    return _markup("link_hits", label, str(trial.hits[trial.ranking]), rival, trial.words)


def headline(findings: Findings | None, *, stale: bool) -> None:
    if findings is None:
        cells = "<div><small>Scores appear here after training.</small></div>"
    else:
        clusters, unit = findings.clusters() or findings.run.record, findings.unit
        of_clusters, of_classes = headline_names(findings.data, clusters)
        cells = (
            _cells(clusters, [of_clusters], unit)
            + _cells(findings.run.record, [of_classes], unit)
            + _links_cell(findings)
        )
    stale_class = " nrl-stale" if stale or findings is None else ""
    st.html(f'<div class="nrl-scores{stale_class}" data-headline>{cells}</div>')
