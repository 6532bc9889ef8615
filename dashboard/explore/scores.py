"""Rows of figures: the headline one above the pictures, and those in the tabs."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import streamlit as st

from dashboard.explore.findings import Findings
from nrl_core.base.record import Record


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
    "modularity": Figure("Modularity", "How many more edges lie inside clusters than chance would put there."),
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
    "neighbour_distance": Figure(
        "Mean distance from neighbours", "0 is on top of them; 1 is as far as from any other node."
    ),
    "outlier_share": Figure(
        "Share at 1 or more", "The nodes that are no nearer to their neighbours than to strangers."
    ),
}


def _cell(name: str, record: Record) -> str:
    figure, scores = FIGURES[name], record.scores
    beside = f"± {scores[f'{name}_deviation']:.2f} " if f"{name}_deviation" in scores else ""
    beside += f"{figure.baseline_label} {scores[figure.baseline]:.2f}" if figure.baseline in scores else ""
    label, help = (escape(text.format_map(record.facts)) for text in (figure.label, figure.help))
    value = f"<b>{scores[name]:z.2f}<small>{beside}</small></b>"
    return f'<div data-score="{name}" title="{help}"><small>{label}</small>{value}</div>'


def _cells(record: Record | None, names: Iterable[str]) -> str:
    return "".join(_cell(name, record) for name in names if name in record.scores) if record else ""


def figure_row(record: Record | None, *names: str) -> None:
    st.html(f'<div class="nrl-scores">{_cells(record, names)}</div>')


def headline(findings: Findings | None, *, stale: bool) -> None:
    if findings is None:
        cells = "<div><small>Scores appear here after training.</small></div>"
    else:
        clusters, labels = findings.clusters() or findings.run.record, findings.data.labels
        cells = _cells(clusters, ("purity", "nmi") if "purity" in clusters.scores else ("modularity", "silhouette"))
        cells += _cells(findings.run.record, ["micro_f1" if labels and labels.several else "accuracy"])
        cells += _cells(findings.link_scores(), ["link_auc"])
    st.html(f'<div class="nrl-scores{" nrl-stale" if stale or findings is None else ""}" data-headline>{cells}</div>')
