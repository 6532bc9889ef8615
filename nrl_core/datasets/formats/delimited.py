"""Text with separators, and the comments that SNAP, KONECT, NetworkX and word2vec put around it."""

import csv
import io
import re
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.cleaning import GAPS, without_gaps
from nrl_core.datasets.files import File, reading_as
from nrl_core.datasets.formats import word2vec
from nrl_core.datasets.headers import MOST_TITLES
from nrl_core.datasets.limits import check_limit, check_shape
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.options import NO_COLUMN
from nrl_core.datasets.table import Table
from nrl_core.errors import InputError

SEPARATORS = ("\t", ";", "|", ",", " ")
HEAD = 1 << 19
_COMMENT = re.compile(r"^[#%]+(?:[ \t].*)?$", re.MULTILINE)
_ANY_MARKED_LINE = re.compile(r"^[#%].*$", re.MULTILINE)
_LINE_WITH_QUOTE = re.compile(r'^[^"\n]*+".*', re.MULTILINE)
_DASH = re.compile(r" +(?:--?|[–—→↔]|<?--?>) +")
_OWNER = re.compile(r'^([^:,;|"\t\n]+):(?: +|$)', re.MULTILINE)
"""The start of a line such as `Ana: Bo, Cy`."""
_KONECT = re.compile(r"\s*%\s*(sym|asym|bip)\b[ \t]*(\w*)")
_ATTRIBUTES = re.compile(r"(?<=[ \t,])\{(?:'.*)?\}[ \t]*$", re.MULTILINE)
_WEIGHT_ATTRIBUTE = re.compile(r"'weight': (?:np\.\w+\()?'?([^,})']+)")


def stated_in_comments(file: File) -> dict[str, Any]:
    head = file.text[:2000]
    if konect := _KONECT.match(head):
        stated = {"directed": konect[1] == "asym", "two_mode": konect[1] == "bip"}
        return stated | ({"weight": NO_COLUMN} if konect[2] == "unweighted" else {})
    if snap := re.search(r"^[#%]\s*(un)?directed\b", head, re.IGNORECASE | re.MULTILINE):
        return {"directed": not snap[1], "two_mode": False}
    return {"read_as": "vectors", "header": False} if word2vec.dimensions(file.text) else {}


def read_grid(file: File, separator: str | None, notes: Notes) -> tuple[Table, str]:
    """Every line as a row of text cells, and the separator. Comments become empty rows, so row numbers stay true."""
    lines = file.text.count("\n") + 1
    check_limit(file.name, "rows", lines)
    is_word2vec = word2vec.dimensions(file.text) > 0
    text = word2vec.with_tabs(file, notes) if is_word2vec else _table_text(file, notes)
    with reading_as(file.name, "a table"):
        sample = _sample(text)
        separator = separator or _separator(sample)
        split_by = "\t" if is_word2vec else separator
        if split_by == " " and all(len(_DASH.findall(line)) == 1 for line in sample):
            text, split_by = _DASH.sub("\t", text), "\t"
        elif all(re.match(r"\w+::\w", line) for line in sample):  # As the larger MovieLens files are.
            text = text.replace("::", split_by)
        is_quoted = not is_word2vec and not _has_stray_quotes(text, split_by)
        if is_quoted and _quotes_all_words(sample, split_by):
            text = re.sub(
                rf'("[^"]*")|(?<![^\n{split_by}])NA(?![^\n{split_by}])', lambda found: found[1] or GAPS[0], text
            )
        widths = {len(row) for row in _split(_sample(text), split_by, is_quoted)}
        width = max(widths, default=1)
        if len(widths) > 3:  # Lists, of which the longest may come anywhere.
            width = max(map(len, _split(text.split("\n"), split_by, is_quoted)))
        check_shape(file.name, lines, width)
        content = text.encode()
        try:
            cells = _regular(content, split_by, width, is_quoted)
            cells = _irregular(content, split_by, width, is_quoted) if cells is None else cells
        except pd.errors.ParserError as error:
            raise _explained(file.name, error) from None
    cells = pd.DataFrame({at: column.str.strip() for at, column in cells.items()})
    ragged = len(widths - {1}) > 1 or bool((cells.iloc[:, width:] != "").any(axis=None))
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    grid = Table(file.name, cells, decimal_comma=separator == ";", ragged=ragged, encoding=file.encoding)
    return without_gaps(grid, notes) if any(gap in text for gap in GAPS) else grid, separator


def _table_text(file: File, notes: Notes) -> str:
    text = _without_comments(file.text, file.name, notes)
    if text.lstrip().startswith("```"):  # Pasted with its Markdown fence.
        text = re.sub(r"(?m)^```\w*$", "", text)
    if all(map(_OWNER.match, _sample(text))):
        text = _OWNER.sub(r"\1," if "," in text else r"\1 ", text)
    if _ATTRIBUTES.search(text, 0, 2000):
        text = _ATTRIBUTES.sub(lambda found: "".join(_WEIGHT_ATTRIBUTE.findall(found[0])[:1]), text)
    return text


def _has_stray_quotes(text: str, separator: str) -> bool:
    """Whether quotes belong to names, as in `12" mix`: some line leaves one open, yet all lines have as many cells."""
    if '"' not in text or separator == " " or (separator != "\t" and text.count('"') % 2):
        return False
    quoting = (found[0] for found in _LINE_WITH_QUOTE.finditer(text, 0, text.rfind('"') + 1))
    opened = (line for line in quoting if line.count('"') % 2 and (line[0] == '"' or separator + '"' in line))
    return any(opened) and len({line.count(separator) for line in text.split("\n") if line.strip()}) == 1


def _quotes_all_words(lines: list[str], separator: str) -> bool:
    """R does, so there a bare NA is no value, while "NA" is a word."""
    bare = re.sub(r'"[^"]*"', "", "\n".join(lines[1:]))
    return '"' in "".join(lines[1:]) and set(re.findall(r"[^\W\d]+", bare)) <= {"NA", "TRUE", "FALSE", "e", "Inf"}


def _regular(content: bytes, separator: str, width: int, is_quoted: bool) -> pd.DataFrame | None:
    """Arrow is several times as fast as pandas, but needs rows of one width, no padding and balanced quotes."""
    padding = [b"  ", b"\t", b"\n "] if separator == " " else [b' "']
    if any(mark in content for mark in padding) or content.startswith(b" ") or content.count(b'"') % 2:
        return None
    names = list(map(str, range(width)))
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if is_quoted else False,
                ignore_empty_lines=False,
                newlines_in_values=True,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ).to_pandas()
    except pa.ArrowInvalid:
        return None


def _irregular(content: bytes, separator: str, width: int, is_quoted: bool) -> pd.DataFrame:
    """A spare column takes a trailing separator, or an optional weight that the first rows lack."""
    return pd.read_csv(
        io.BytesIO(content),
        sep=r"\s+" if separator == " " else separator,
        names=range(width + 1),
        index_col=False,
        dtype="str",
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
    )


def _explained(name: str, error: Exception) -> Exception:
    if found := re.search(r"in line (\d+), saw (\d+)", str(error)):
        return InputError(f"{name}, row {found[1]}: it has {found[2]} cells, more than the rows above it.")
    if found := re.search(r"inside string starting at row (\d+)", str(error)):
        return InputError(f"{name}, row {int(found[1]) + 1}: a quotation mark is never closed.")
    return error


def _sample(text: str) -> list[str]:
    """The first lines that are not blank, or the start of one very long line."""
    head = text if len(text) <= HEAD else text[:HEAD].rpartition("\n")[0] or text[:HEAD]
    return list(islice(filter(str.strip, (line[0] for line in re.finditer(".+", head))), 200))


def _without_comments(text: str, name: str, notes: Notes) -> str:
    """Where ids are words, `#python` is a node and only `# python` a comment. A commented header is kept."""
    if "#" not in text and "%" not in text:
        return text
    sample = _sample(text)
    unmarked = [line for line in sample if line[0] not in "#%"]
    numbered = bool(unmarked) and all(re.match(r"\s*\d+([\s,;|]|$)", line) for line in unmarked)
    last = sample[sample.index(unmarked[0]) - 1] if unmarked and sample[0] != unmarked[0] else ""
    names = re.split(r"[\s,;|]+", last.strip("#% \t"))
    if last and len(names) == len(re.split(r"[\s,;|]+", unmarked[0].strip())) and _names_columns(names):
        text = text.replace(last + "\n", last.lstrip("#% \t") + "\n", 1)
    text, count = (_ANY_MARKED_LINE if numbered else _COMMENT).subn("", text)
    notes.count_of(count, "comment line", f"Skipped {{}} in {name}.")
    return text


def _names_columns(names: list[str]) -> bool:
    return bool(known.find_ends(names[:3]) or known.find_twins(names[:2]) or known.plain(names[0]) in known.IDS)


def _split(lines: list[str], separator: str, is_quoted: bool = True) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar='"' if is_quoted else None))


def _separator(lines: list[str]) -> str:
    """The one that gives a known header, or else the first that splits nearly every line below the titles."""
    if all(re.fullmatch(r"[\d. ]+(\t[\d. ]+)?", line) for line in lines) and any(" " in line.strip() for line in lines):
        return " "  # Numbers with tabs and spaces mixed.
    text = "\n".join(lines)
    tables = {separator: _split(lines, separator, not _has_stray_quotes(text, separator)) for separator in SEPARATORS}
    shares = {}
    for separator, rows in tables.items():
        splits = [len(row) > 1 for row in rows]
        titles = splits.index(True) if True in splits else len(rows)
        below = splits[titles:]
        named = any(len(row) > 1 and _names_columns(row) for row in rows[:MOST_TITLES])
        if below and (named or titles < len(below)):
            is_clean = 2 * sum(_is_cut(row, separator) for row in rows) < sum(below)
            shares[separator] = (is_clean, sum(below) >= 0.9 * len(below), named and sum(below) > 1)
    return max(shares, key=shares.__getitem__, default=",")


def _is_cut(row: list[str], separator: str) -> bool:
    """Whether the row was split inside another separator's quotes, or at spaces within cells that another separates."""
    if len(row) < 2:
        return False
    if separator == " " and re.search(r"[,;] |[^\W\d][,;][^\W\d]", " ".join(row)):
        return True
    is_opened = any(cell.count('"') == 1 and re.search(r'[,;|\t]"[^"]', cell) for cell in row[:-1])
    return is_opened and '"' in "".join(row[1:])
