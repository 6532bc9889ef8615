"""The analyses that several parts of the page share, each asked for or worked out once."""

import numpy as np

from dashboard.explore.findings import Findings
from dashboard.explore.session import Session
from dashboard.server import visitor
from nrl_core.analysis import questions
from nrl_core.analysis.profile import Profiler
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.storage.selections import Selections

PATIENCE_SECONDS = 0.05


def centrality(findings: Findings) -> Record | None:
    if findings.unit != "node" or not findings.data.graph.edges:
        return None
    return findings.session.asker.job("centrality", questions.centrality(findings.data), PATIENCE_SECONDS).result


def communities(findings: Findings) -> Record | None:
    if findings.unit != "node" or not findings.data.graph.edges:
        return None
    return findings.session.asker.job("communities", questions.communities(findings.run), PATIENCE_SECONDS).result


def profiler(session: Session, data: Dataset) -> Profiler:
    return session.kept("profiler", Profiler, data)


def group_names(findings: Findings, grouping: Record) -> list[str]:
    def name(describing: Profiler, found: Record) -> list[str]:
        return describing.group_names(found.arrays["clusters"])

    slot = f"names of {'clusters' if grouping is findings.clusters() else 'communities'}"
    return findings.session.kept(slot, name, profiler(findings.session, findings.data), grouping)


def selections(data: Dataset) -> dict[str, np.ndarray]:
    return Selections(visitor.store(), data).all()
