"""The one line above the pictures: what they show, or what the last change did."""

from dashboard.explore.findings import Findings
from dashboard.explore.scores import FIGURES, headline_names
from dashboard.shared.text import listed, setting_text
from nrl_core.analysis.questions import next_seed
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.evaluation.links.trial import Trial
from nrl_core.runs import comparison, questions, watched
from nrl_core.runs.imported import method_title
from nrl_core.runs.run import Run
from nrl_core.sweeps.agreement import Agreement, agreement

MOST_NAMED_SETTINGS = 3


def method_name(run: Run) -> str:
    own_name = run.record.facts.get("name") if run.algorithm == watched.ALGORITHM else None
    return own_name or method_title(run.algorithm)


def what_it_shows(data: Dataset, method: str) -> str:
    if data.level == "graph":
        return f"Each dot is a whole graph. Those that {method} finds alike lie close together; click one to see it."
    return (
        f"Each dot is a node: on the left among its edges, and on the right near the nodes that {method} finds like it."
    )


def cause(before: Run, after: Run) -> str:
    if before.algorithm != after.algorithm or not after.is_repeatable:
        return f"{method_name(before)} → {method_name(after)}"
    old, new = (run.parameters | run.options.model_dump(exclude={"folds"}) for run in (before, after))
    changes = [
        f"{name.replace('_', ' ')} {setting_text(old[name])} → {setting_text(value)}"
        for name, value in new.items()
        if name in old and old[name] != value
    ]
    return ", ".join(changes) if 0 < len(changes) <= MOST_NAMED_SETTINGS else "The new settings"


def score_changes(before: Run, after: Run) -> str:
    """Of the headline's scores. Another k or link scorer on show would not be the same measure in both."""
    names = [name for name in headline_names(after.data, after.record) if name in before.scores.keys() & after.scores]
    pairs = {FIGURES[name].label: (f"{before.scores[name]:z.2f}", f"{after.scores[name]:z.2f}") for name in names}
    old_trial, new_trial = (Trial.of(run.data, run.record) for run in (before, after))
    if old_trial and new_trial and old_trial.top == new_trial.top:
        pairs["Hidden links"] = (str(old_trial.hits[old_trial.ranking]), str(new_trial.hits[new_trial.ranking]))
    moved = [
        f"{name if name.isupper() else name.lower()} {old} → {new}" for name, (old, new) in pairs.items() if old != new
    ]
    return listed(moved) or "the same scores"


def neighbour_changes(found: Agreement, unit: str) -> str:
    kept = f"{found.between.mean:.0%} of each {unit}’s {found.between.count} nearest stay"
    if found.floor is None:
        return f"{kept}."
    verdict = "a real change" if found.is_real else "a new seed changes about as much"
    return f"{kept}, against {found.floor.mean:.0%} with a new seed: {verdict}."


def what_changed(findings: Findings) -> str | None:
    session, after = findings.session, findings.run
    if (before := session.previous) is None:
        return None

    def answer(slot: str, question: questions.Question | None) -> Record | None:
        # The picture must not wait for its caption.
        return session.asker.job(slot, question, patience=0).result if question else None

    runs, rows, why = {"before": before, "after": after}, len(after.vectors), cause(before, after)
    sentence = f"{why}: {score_changes(before, after)}."
    near = {slot: answer(f"near {slot}", questions.neighbourhoods(run)) for slot, run in runs.items()}
    is_reseeded = comparison.but_for_seed(before.record.facts) == comparison.but_for_seed(after.record.facts)
    seeds = {} if is_reseeded else {slot: session.kept(f"seed {slot}", next_seed, run) for slot, run in runs.items()}
    twins = {slot: answer(f"seed {slot}", question) for slot, question in seeds.items()}
    if not (near["before"] and near["after"]):
        return sentence
    has_twins = bool(twins) and all(twins.values())
    sides = [[each for each in (near[slot], twins[slot] if has_twins else None) if each] for slot in runs]
    return f"{sentence} {neighbour_changes(agreement(sides[0], sides[1], rows), findings.unit)}"
