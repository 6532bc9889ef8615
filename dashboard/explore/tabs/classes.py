"""Classification on held-out labels, and predictions for the rows that have none."""

import numpy as np
import streamlit as st

from dashboard.explore.findings import Findings
from dashboard.explore.scores import figure_row
from dashboard.explore.tabs import picking, why
from dashboard.shared.text import literal
from nrl_core.base.dataset import Labels, Split
from nrl_core.evaluation.metrics import contingency
from nrl_core.runs import verdict
from nrl_core.runs.request import STANDARD_FOLDS, why_not

MOST_LISTED = 5_000


def network_shortfall(findings: Findings) -> str | None:
    """For a node network that learnt nothing: says so, and what to try."""
    run, session = findings.run, findings.session
    question = session.kept("MLP baseline", verdict.mlp_baseline, run)
    mlp = session.asker.answer("MLP baseline", question) if question else None
    return verdict.shortfall(run, mlp)


def _confusion(findings: Findings, labels: Labels, test: np.ndarray) -> None:
    predicted = findings.run.record.arrays["predicted_top"][test]
    right = findings.is_right()
    assert right is not None
    # With several labels, any one of them is a right answer.
    true = np.where(right[test], predicted, labels.primary[test])
    shown, true_side = picking.class_side("True class", labels)
    counts = contingency(true, predicted, (len(labels.names),) * 2)[np.ix_(shown, shown)]
    sides = (true_side, picking.class_side("Predicted class", labels)[1])
    picking.grid(
        findings,
        "confusion",
        counts,
        sides,
        lambda row, column: test[(true == shown[row]) & (predicted == shown[column])],
    )


def _protocol(findings: Findings, split: Split) -> str:
    facts, unit = findings.run.record.facts, findings.unit
    classifier = "the method's own classifier" if facts["supervised"] else "a classifier on the finished embedding"
    sizes = f"{len(split.train):,} {unit}s to train, {len(split.validation):,} to validate"
    text = f"Scored with {classifier}: {sizes} and {len(split.test):,} to test."
    if folds := facts.get("fold_accuracies"):
        each = ", ".join(f"{accuracy:.2f}" for accuracy in folds)
        text += f" The figures are means over {len(folds)} folds ({each}); the picture and the matrix show the first."
    return text + f" Click a cell to select its members, or one {unit} to see why it has its class."


def _cross_validation(findings: Findings) -> None:
    session = findings.session

    def start() -> None:
        session.choices.options["folds"], session.train_now = STANDARD_FOLDS, True

    is_done = findings.run.options.folds > 1
    about = f"Test every graph once, over {STANDARD_FOLDS} folds. One fold of a small collection is a noisy measure."
    st.button(
        "Cross-validate", on_click=start, disabled=is_done or session.is_training, help=about, icon=":material/repeat:"
    )


def show(findings: Findings) -> None:
    run, labels, split = findings.run, findings.data.labels, findings.run.split
    if labels is None or split is None or "predicted" not in run.record.arrays:
        st.caption(literal(why_not("classify", findings.data) or "This run did not classify."))
        return
    if len(picked := findings.session.selection) == 1:
        why.show(findings, int(picked[0]))
    with st.container(horizontal=True, vertical_alignment="center"):
        figure_row(
            run.record,
            "micro_f1" if labels.several else "accuracy",
            "roc_auc",
            "macro_f1",
            *([] if labels.several else ["micro_f1"]),
            "precision",
            "recall",
            unit=findings.unit,
        )
        if findings.unit == "graph" and len(labels.known) >= STANDARD_FOLDS:
            _cross_validation(findings)
    if remark := network_shortfall(findings) or verdict.spectral_credit(findings.run):
        st.markdown(literal(remark))
    _confusion(findings, labels, split.test)
    st.caption(_protocol(findings, split))
    if len(unlabelled := np.delete(np.arange(len(run.vectors)), labels.known)):
        rows = unlabelled[:MOST_LISTED]
        st.markdown(
            f"**Predictions for the {len(unlabelled):,} without a label**"
            + (f" (the first {len(rows):,})" if len(rows) < len(unlabelled) else "")
        )
        predicted = picking.class_names(labels, run.record.arrays["predicted"][rows])
        columns = {findings.unit.capitalize(): findings.data.display_names[rows], "Predicted class": predicted}
        picking.table(findings, "unlabelled", columns, rows)
