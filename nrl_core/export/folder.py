"""Writes every export to a folder, and replaces nothing there but its own earlier, unchanged files."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from nrl_core.errors import InputError
from nrl_core.export.files import offered
from nrl_core.export.outcome import Outcome
from nrl_core.export.recipe import Source
from nrl_core.runs.run import Run

LEDGER = ".nrl-export.sha256"
"""A line per file written, as `sha256sum` prints it."""
DRAFT = ".writing-"
MOST_ROWS_IN_FULL = 250_000
BULKY = ("vectors.w2v.txt", "projector_", "explore.html", "node_table.xlsx", "graph_table.xlsx", "embedding.svg")
"""How the names begin of the files that would take minutes and gigabytes beyond that many rows."""


def left_out(run: Run) -> str | None:
    """A sentence on the files that a folder of this run lacks, if it is too large for them all."""
    if len(run.vectors) <= MOST_ROWS_IN_FULL:
        return None
    return (
        f"Above {MOST_ROWS_IN_FULL:,} rows, the folder leaves out the graph's drawing and its Gephi files, "
        "explore.html, the SVG figure, the Excel table, and the word2vec and projector copies of the vectors."
    )


def _ledger_line(path: Path) -> str:
    with path.open("rb") as stream:
        return f"{hashlib.file_digest(stream, 'sha256').hexdigest()}  {path.name}"


def _ledger(folder: Path, names: Iterable[str]) -> str:
    return "".join(f"{_ledger_line(folder / name)}\n" for name in names)


def _own_files(folder: Path) -> set[str]:
    """A killed export may have moved some of its files in before their ledger, which is then still in its draft."""
    ledgers = [*folder.glob(LEDGER), *folder.glob(f"{DRAFT}*/{LEDGER}")]
    lines = {line for ledger in ledgers for line in ledger.read_text(encoding="utf-8", errors="replace").splitlines()}
    names = {line.partition("  ")[2] for line in lines}
    listed = (path for path in folder.iterdir() if path.name in names and path.is_file() and not path.is_symlink())
    return {path.name for path in listed if _ledger_line(path) in lines}


def _clear_drafts(folder: Path, own: set[str]) -> None:
    """Remove the drafts that killed exports left, having noted which files they put in place."""
    if drafts := [path for path in folder.glob(f"{DRAFT}{'?' * 8}") if path.is_dir()]:
        (folder / LEDGER).write_text(_ledger(folder, own), encoding="utf-8")
        for draft in drafts:
            shutil.rmtree(draft, ignore_errors=True)


def write_folder(run: Run, folder: str | os.PathLike[str], source: Source | None = None) -> list[Path]:
    """`source` is how the data was loaded. Without it, the lines that repeat the run read the exported run file."""
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        own, in_full = _own_files(folder), not left_out(run)
        _clear_drafts(folder, own)
        files = offered(Outcome.of(run, source, drawn=in_full))
        files = {name: make for name, make in files.items() if in_full or not name.startswith(BULKY)}
        if taken := [name for name in files if name not in own and os.path.lexists(folder / name)]:
            raise InputError(f"{folder / taken[0]} would be overwritten; move it, or choose another folder.")
        # Everything is made first, so that a failure leaves the earlier export whole.
        with tempfile.TemporaryDirectory(prefix=DRAFT, dir=folder) as scratch:
            for name, make in files.items():
                Path(scratch, name).write_bytes(make())
            Path(scratch, LEDGER).write_text(_ledger(Path(scratch), files), encoding="utf-8")
            for name in own - files.keys():
                (folder / name).unlink()
            for name in (*files, LEDGER):
                Path(scratch, name).replace(folder / name)
    except OSError as error:
        raise InputError(f"Could not write to {folder}: {str(error.strerror or error).lower()}.") from error
    return [folder / name for name in files]
