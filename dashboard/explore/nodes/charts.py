"""Small bar charts of the columns, with the selection laid over everyone. Free of Streamlit."""

from dataclasses import dataclass
from html import escape

import numpy as np

from nrl_core.analysis.columns import Column
from nrl_core.analysis.profile import Difference, indicators
from nrl_core.base.dataset import Labels

MOST_BINS, MOST_CATEGORIES = 16, 5


def _short(value: float) -> str:
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.3g}"


@dataclass(frozen=True, eq=False)
class Bars:
    """A column in bins."""

    labels: list[str]
    codes: np.ndarray
    """Each row's bin, or -1; or a bool matrix of rows × bins where a row can have several."""
    ends: tuple[str, str] | None = None
    """The least and greatest value of a column of numbers."""

    @classmethod
    def of(cls, column: Column) -> "Bars | None":
        """None for a column that has nothing to chart: one value, or a different word in every row."""
        if isinstance(column, Labels):
            return cls(list(column.names), column.values) if indicators(column).sum(axis=0).max(initial=0) > 1 else None
        known = np.isfinite(column)
        if len(values := np.unique(column[known])) < 2:
            return None
        low, high = float(values[0]), float(values[-1])
        if len(values) <= MOST_BINS:
            starts, labels = values, [_short(each) for each in values]
        else:
            is_skewed = low >= 0 and np.median(column[known]) - low < (high - low) / 8
            least = float(values[values > 0][0]) if is_skewed else low
            edges = (np.geomspace if is_skewed else np.linspace)(least, high, MOST_BINS + 1)[1:-1]
            firsts = np.unique([0, *np.searchsorted(values, edges)])
            starts, lasts = values[firsts], values[np.append(firsts[1:], len(values)) - 1]
            labels = [
                _short(a) if a == b else f"{_short(a)} to {_short(b)}" for a, b in zip(starts, lasts, strict=True)
            ]
        return cls(
            labels, np.where(known, np.searchsorted(starts, column, "right") - 1, -1), (_short(low), _short(high))
        )

    def counts(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        codes = self.codes[rows]
        return codes.sum(axis=0) if codes.ndim == 2 else np.bincount(codes[codes >= 0], minlength=len(self.labels))

    def rows_in(self, bins: list[int]) -> np.ndarray:
        bins = [each for each in bins if 0 <= each < len(self.labels)]
        return np.flatnonzero(self.codes[:, bins].any(axis=1) if self.codes.ndim == 2 else np.isin(self.codes, bins))


def _heading(title: str, detail: str, is_doubtful: bool) -> str:
    detail += ", could be chance" if is_doubtful else ""
    title, detail = escape(title), escape(detail)
    return f'<figcaption title="{title}: {detail}"><b>{title}</b><small>{detail}</small></figcaption>'


def _pair(everyone: float, selected: float) -> str:
    return f'<span><i style="--share:{everyone:.3f}"></i><i class="nrl-own" style="--share:{selected:.3f}"></i></span>'


def card(number: int, name: str, bars: Bars, rows: np.ndarray, difference: Difference | None) -> str:
    """Each bar is a share of its own group, so that a small selection shows beside everyone."""
    everyone, selected = bars.counts(), bars.counts(rows)
    shares = np.array([everyone / max(everyone.sum(), 1), selected / max(selected.sum(), 1)])
    shares /= shares.max()
    shown = np.arange(len(everyone))
    if bars.ends is None:
        shown = np.argsort(-everyone, kind="stable")
        # The selection's commonest categories come into view, and the order of those in view holds still.
        shown = shown[np.sort(np.argsort(-selected[shown], kind="stable")[:MOST_CATEGORIES])]
    buttons = []
    for each in shown:
        count = f"{selected[each]:,} of {everyone[each]:,}" if len(rows) else f"{everyone[each]:,}"
        label = escape(bars.labels[each])
        words = "" if bars.ends else f"<small>{label}</small>"
        buttons.append(f'<button data-bin="{each}" title="{label}: {count}">{words}{_pair(*shares[:, each])}</button>')
    if bars.ends:
        body = f'<div class="nrl-histogram">{"".join(buttons)}</div>'
        body += f"<footer><small>{bars.ends[0]}</small><small>{bars.ends[1]}</small></footer>"
    else:
        body = f'<div class="nrl-categories">{"".join(buttons)}</div>'
    if difference:
        heading = _heading(difference.headline, difference.figures, difference.could_be_chance)
    else:
        heading = _heading(name, f"{len(everyone):,} values" if len(shown) < len(everyone) else "", False)
    return f'<figure data-chart="{number}">{heading}{body}</figure>'


def features_card(differences: list[Difference]) -> str:
    """Those that are not chance; or the strongest, marked as doubtful."""
    shown = [each for each in differences if not each.could_be_chance][:MOST_CATEGORIES] or differences[:3]
    lines = []
    for each in shown:
        scale = max(abs(each.inside), abs(each.outside))
        bars = _pair(abs(each.outside) / scale, abs(each.inside) / scale)
        lines.append(
            f'<div title="{escape(each.column)}: {each.figures}"><small>{escape(each.headline)}</small>{bars}</div>'
        )
    heading = _heading(shown[0].headline, shown[0].figures, shown[0].could_be_chance)
    return f'<figure>{heading}<div class="nrl-categories">{"".join(lines)}</div></figure>'
