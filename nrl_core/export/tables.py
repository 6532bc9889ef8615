"""Results as tables, and tables as CSV and Excel files."""

import codecs
import io
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from pyarrow import csv

from nrl_core.base.dataset import Labels
from nrl_core.base.escaping import as_xml, not_formulas
from nrl_core.export.outcome import Outcome

Columns = Mapping[str, np.ndarray]
"""Text is held in object arrays."""
MOST_SHEET_ROWS = 1_048_575


def texts(values: Sequence[str]) -> np.ndarray:
    return np.array(values, dtype=object)


def class_names(labels: Labels, classes: np.ndarray) -> np.ndarray:
    """Of class numbers, with "" for none; or of the rows of a bool matrix."""
    names = texts([*labels.names, ""])
    return texts(["; ".join(names[:-1][row]) for row in classes]) if classes.ndim == 2 else names[classes]


def findings(outcome: Outcome) -> dict[str, np.ndarray]:
    """What is known of each row, apart from where it is drawn."""
    run, data = outcome.run, outcome.data
    columns = {"id": data.ids} | ({} if data.names is None else {"name": data.names})
    if data.labels:
        columns["label"] = class_names(data.labels, data.labels.values)
        if "predicted" in run.record.arrays:
            columns["predicted_label"] = class_names(data.labels, run.record.arrays["predicted"])
    if run.split:
        columns["split"] = texts([""] * len(data.ids))
        for part, rows in vars(run.split).items():
            columns["split"][rows] = part
    if outcome.clusters:
        columns["cluster"] = outcome.clusters.arrays["clusters"] + 1
    is_collection = data.level == "graph"
    return columns | ({"nodes": np.diff(data.graph.offsets)} if is_collection else {"degree": data.graph.degrees})


def row_table(outcome: Outcome, rows: np.ndarray | slice = slice(None)) -> Columns:
    columns = findings(outcome) | dict(zip("xyz", outcome.points.T.astype(np.float32), strict=False))
    if outcome.drawing is not None:
        columns |= dict(zip(("layout_x", "layout_y"), outcome.drawing.T.astype(np.float32), strict=True))
    return {name: values[rows] for name, values in columns.items()}


def as_csv(columns: Columns) -> bytes:
    worded = {name: not_formulas(values) for name, values in columns.items() if values.dtype == object}
    table = pa.table({**columns, **{name: pa.array(values, pa.string()) for name, values in worded.items()}})
    buffer = io.BytesIO()
    # Excel takes a file without the mark for Windows-1252.
    if not all("".join(values).isascii() for values in worded.values()):
        buffer.write(codecs.BOM_UTF8)
    buffer.write(",".join(columns).encode() + b"\n")
    csv.write_csv(table, buffer, csv.WriteOptions(include_header=False))
    return buffer.getvalue()


def as_excel(sheets: Mapping[str, Columns]) -> bytes:
    """Text is typed as text, so that `007` keeps its zeros and `=1+1` needs no apostrophe."""
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def text_cell(text: str) -> Cell:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    book, buffer = Workbook(write_only=True), io.BytesIO()
    for title, columns in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for place, (name, values) in enumerate(columns.items(), start=1):
            longest = max(map(len, [name, *values[:100]])) if values.dtype == object else len(name)
            sheet.column_dimensions[get_column_letter(place)].width = min(max(longest + 2, 10), 100)
        cells = [map(text_cell, as_xml(each)) if each.dtype == object else each.tolist() for each in columns.values()]
        sheet.append(list(columns))
        for row in zip(*cells, strict=True):
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()
