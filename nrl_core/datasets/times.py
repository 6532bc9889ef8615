"""When each edge appeared."""

import warnings

import numpy as np
import pandas as pd

from nrl_core.datasets.table import Table

ISO_DATE = r"\d{4}-\d\d(-\d\d)?([ T].*)?"
DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)([ T]\d\d?:.*)?"


def as_times(table: Table, column: str) -> tuple[np.ndarray, np.ndarray]:
    """Numbers as they are and dates as seconds since 1970, with NaN for none; and which cells hold something else."""
    values, wrong = table.numbers(column)
    cells = table.cells[column]
    if not wrong.any():
        return np.where(np.isfinite(values), values, np.nan), wrong
    codes, distinct = pd.factorize(cells.where(wrong | ~np.isnan(values), ""))
    is_iso = distinct[distinct != ""].str.fullmatch(ISO_DATE).all()
    forms = [{"format": "ISO8601"}] if is_iso else [{"dayfirst": False}, {"dayfirst": True}]
    with warnings.catch_warnings(action="ignore"):
        readings = [pd.to_datetime(distinct, errors="coerce", utc=True, **form) for form in forms]
    # 3/4/2024 has two meanings: take the one under which more of the column is a date, then the shorter period.
    dates = min(readings, key=lambda each: (each.isna().sum(), each.max() - each.min()))
    seconds = ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(seconds=1)).to_numpy(np.float64)
    return seconds[codes], (np.isnan(seconds) & (distinct != ""))[codes]
