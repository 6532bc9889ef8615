"""Results as tables, and tables as CSV and Excel files."""

import codecs
import io
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from nrl_core.analysis import node_table
from nrl_core.base.escaping import as_xml, not_formulas
from nrl_core.export.outcome import Outcome

Columns = Mapping[str, np.ndarray]
"""Text is held in object arrays."""
MOST_SHEET_ROWS = 1_048_575


def texts(values: Sequence[str]) -> np.ndarray:
    return np.array(values, dtype=object)


def row_table(outcome: Outcome, rows: np.ndarray | slice = slice(None)) -> Columns:
    run, data = outcome.run, outcome.data
    columns = node_table.classes_and_clusters(run, outcome.clusters)
    columns |= zip("xyz", outcome.points.T.astype(np.float32), strict=False)
    if outcome.drawing is not None:
        columns |= zip(("layout_x", "layout_y"), outcome.drawing.T.astype(np.float32), strict=True)
    columns |= node_table.structure(run, outcome.centrality, outcome.communities)
    columns |= node_table.selection_columns(data.graph.rows, outcome.selections)
    columns |= (own := node_table.own_columns(data)) | node_table.consumed_columns(data, own)
    return {name: values[rows] for name, values in columns.items()}


def as_csv(columns: Columns) -> bytes:
    worded = {name: not_formulas(values) for name, values in columns.items() if values.dtype == object}
    cells = [
        pa.array(worded[name], pa.string()) if name in worded else pa.array(values, from_pandas=True)
        for name, values in columns.items()
    ]
    headings, buffer = list(not_formulas(texts(list(columns)))), io.BytesIO()
    # Excel takes a file without the mark for Windows-1252.
    if not all("".join(values).isascii() for values in (headings, *worded.values())):
        buffer.write(codecs.BOM_UTF8)
    # Arrow would quote every heading, or none.
    buffer.write(pd.DataFrame(columns=headings).to_csv(index=False, lineterminator="\n").encode())
    csv.write_csv(pa.table(cells, names=headings), buffer, csv.WriteOptions(include_header=False))
    return buffer.getvalue()


def _numbers(values: np.ndarray) -> list[float | None]:
    return list(pa.array(values, from_pandas=True).to_pylist())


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
        cells = [map(text_cell, as_xml(each)) if each.dtype == object else _numbers(each) for each in columns.values()]
        sheet.append([text_cell(name) for name in as_xml(texts(list(columns)))])
        for row in zip(*cells, strict=True):
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()
