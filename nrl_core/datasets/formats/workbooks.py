"""Excel workbooks, whose sheets of edges and of nodes are told apart by their content."""

import io
import warnings
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from nrl_core.datasets.advice import Answer, QuestionError, advice
from nrl_core.datasets.cleaning import without_gaps
from nrl_core.datasets.content import Content
from nrl_core.datasets.files import File, reading_as
from nrl_core.datasets.formats.tables import edge_likeness, table_content
from nrl_core.datasets.headers import first_look, with_header
from nrl_core.datasets.limits import check_shape
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN, ReadOptions
from nrl_core.datasets.roles.ends import ranked_pairs
from nrl_core.datasets.roles.node_columns import id_matches
from nrl_core.datasets.table import Table, cell_text
from nrl_core.errors import InputError

ALL = "all"
MOST_ANSWERS = 4


@dataclass(frozen=True, eq=False)
class Workbook:
    name: str
    grids: dict[str, Table]
    """The sheets that are not empty, by title."""

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(self.grids) if len(self.grids) > 1 else ()

    def graph(self, options: ReadOptions, nodes: Any) -> tuple[Content, Any]:
        """The edges, and the node table: the one given, or else a sheet, still to be read."""
        notes = Notes()
        wanted = self._title(options.node_sheet) if options.node_sheet and nodes is None else NO_COLUMN
        titles = self._edge_sheets(options.sheet, wanted)
        tables = [with_header(without_gaps(self.grids[title], notes), options.header, notes) for title in titles]
        table = tables[0]
        if len(tables) > 1:
            cells = pd.concat([each.cells.set_axis(table.columns, axis=1) for each in tables], ignore_index=True)
            name = f"{self.name} ({', '.join(titles)})"
            table = replace(table, name=name, cells=cells.set_axis(cells.index + 1), unit="row")
        content = table_content(table, options, notes)
        stated: dict[str, Any] = {"sheet": ALL if len(titles) > 1 else titles[0]}
        if nodes is None:
            if options.node_sheet is None and content.edges is not None:
                wanted = self.node_sheet(_mentioned(content), titles)
            nodes, stated["node_sheet"] = self.grids.get(wanted), wanted
        if unread := [title for title in self.grids if title not in (*titles, wanted)]:
            how = f"{advice(sheet=unread[0])} or {advice(node_sheet=unread[0])}"
            sentence = f"Left {{}} of {self.name} unread: {', '.join(unread[:12])}; to read one, {how}."
            content.notes.count_of(len(unread), "sheet", sentence)
        return replace(content, title=self.name, stated=content.stated | (stated if self.titles else {})), nodes

    def node_grid(self, wanted: str | None, ids: pd.Index) -> Table:
        """The sheet to read where the whole workbook was given as a node table."""
        title = self._title(wanted) if wanted else NO_COLUMN
        return self.grids[title or self.node_sheet(ids, []) or next(iter(self.grids))]

    def node_sheet(self, ids: pd.Index, taken: list[str]) -> str:
        """The sheet with a column that best names these nodes, a row each."""
        matches, read = {}, [table.columns for table in (first_look(self.grids[title]) for title in taken) if table]
        for title in [title for title in self.grids if title not in taken]:
            table = first_look(self.grids[title], ids)
            # More edges can look like a row for each node, but not under the same headings, or as named ends.
            if table is not None and len(table.columns) > 1 and edge_likeness(table) < 2:
                if table.has_header and table.columns in read:
                    continue
                matches[title] = _match(table, ids)
        return max((title for title in matches if matches[title] > 0), key=matches.__getitem__, default=NO_COLUMN)

    def _title(self, wanted: str) -> str:
        for title in [wanted] if wanted in self.grids else self.grids:
            if title.casefold() == wanted.casefold():
                return title
        if wanted.lower() == "none":
            return NO_COLUMN
        raise InputError(f"{self.name} has no sheet called {wanted!r} with cells; choose from {', '.join(self.grids)}.")

    def _edge_sheets(self, wanted: str | None, node_sheet: str) -> list[str]:
        is_all = wanted is not None and wanted.lower() == ALL and wanted not in self.grids
        if wanted and not is_all and (title := self._title(wanted)):
            return [title]
        tables = {title: first_look(self.grids[title]) for title in self.titles if title != node_sheet}
        found = {title: table for title, table in tables.items() if table is not None}
        if not found:
            return [next(iter(self.grids))]
        likeness = {title: edge_likeness(table, title) for title, table in found.items()}
        best = max(found, key=lambda title: (likeness[title], len(found[title].cells)))
        headings = {title: [name.casefold() for name in table.columns] for title, table in found.items()}
        alike = [title for title in found if headings[title] == headings[best] and likeness[title] > -0.5]
        if is_all:
            return alike or [best]
        rivals = [title for title in found if title in (best, *alike) or 2 < likeness[title] > likeness[best] - 1]
        if len(rivals) > 1:
            answers = [Answer(f"Only {title}", {"sheet": title}) for title in rivals[:MOST_ANSWERS]]
            if len(alike) > 1:
                answers.insert(0, Answer(f"All {len(alike)} together", {"sheet": ALL}))
            question = f"{self.name} has edges on the sheets {', '.join(rivals[:12])}. Which should be read?"
            raise QuestionError(question, tuple(answers))
        return [best]


def _mentioned(content: Content) -> pd.Index:
    """The ids in the likeliest ends."""
    edges = content.edges
    assert edges is not None
    names = ranked_pairs(edges)[0].names if len(edges.columns) > 1 else edges.columns
    return pd.Index(pd.concat([edges.text(name) for name in names]).unique())


def _match(table: Table, ids: pd.Index) -> float:
    """How well the table's best column names the nodes, or 0 unless it has about one row for each that it names."""
    matches = id_matches(table, ids)
    keys = (name for name in matches if table.cells[name].nunique() > 0.8 * len(table.cells))
    return next((matches[name] for name in keys if matches[name] > 0.02), 0)


def read_workbook(file: File) -> Workbook:
    import openpyxl

    with reading_as(file.name, "an Excel workbook"), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)
        grids = {}
        for sheet in book.worksheets:
            name = file.name if len(book.worksheets) == 1 else f"{file.name} ({sheet.title})"
            sheet.reset_dimensions()
            rows, width = [], 0
            for row in sheet.iter_rows(values_only=True):
                rows.append([cell_text(value).strip() for value in row])
                width = max(width, len(row))
                check_shape(name, len(rows), width)
            if any(map(any, rows)):
                cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype="str").fillna("")
                grids[sheet.title] = Table(name, cells)
    if not grids:
        raise InputError(f"{file.name} is empty.")
    return Workbook(file.name, grids)
