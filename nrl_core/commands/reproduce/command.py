"""The arguments and the body of `nrl reproduce`. Importing this loads nothing heavy."""

import argparse
import sys
from pathlib import Path

from nrl_core.errors import InputError

OTHER_BENCHMARKS = "\n## Beyond the book\n"
"""From this heading on, the page reports benchmarks that this command does not run, so it is kept."""


def _names(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    filters = {"data": "data sets", "algorithm": "algorithms", "table": "tables: 4.1, 4.2, other, 5.1, 5.2"}
    for name, what in filters.items():
        parser.add_argument(
            f"--{name}", type=_names, action="extend", default=[], metavar="A,B", help=f"only these {what}"
        )
    parser.add_argument("--seeds", type=int, metavar="N", help="compute only the first N seeds of each cell")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the runs and their folds to this Dask scheduler")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--report", action="store_true", help="train nothing: load the data and show the saved runs")
    mode.add_argument("--fresh", action="store_true", help="delete these cells' saved runs first")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the Markdown to this file")


def main(arguments: argparse.Namespace) -> int:
    """Print a line per cell on stderr and then the page. Returns 1 if a cell failed; a miss is only marked."""
    from nrl_core.commands.reproduce.cells import select
    from nrl_core.commands.reproduce.measure import forget, measure_all
    from nrl_core.commands.reproduce.page import markdown

    if arguments.seeds is not None and arguments.seeds < 1:
        raise InputError(f"--seeds must be 1 or more, not {arguments.seeds}.")
    cells = select(arguments.data, arguments.algorithm, arguments.table)
    if arguments.fresh:
        forget(cells)
    results = []
    measured = measure_all(cells, 0 if arguments.report else arguments.seeds, arguments.scheduler)
    for number, result in enumerate(measured, start=1):
        results.append(result)
        cell = result.cell
        if not arguments.report:
            name = f"{cell.title}, {result.data_title}, {cell.protocol.metric}"
            outcome = "; ".join(filter(None, [result.figure, result.miss(), result.failure]))
            print(f"[{number}/{len(cells)}] {name}: {outcome}", file=sys.stderr)
    if arguments.out is None:
        print(markdown(results), end="")
    else:
        try:
            old = arguments.out.read_text(encoding="utf-8", errors="replace") if arguments.out.is_file() else ""
            _, heading, rest = old.partition(OTHER_BENCHMARKS)
            arguments.out.write_text(markdown(results) + heading + rest, encoding="utf-8")
        except OSError as error:
            raise InputError(f"Could not write {arguments.out}: {error.strerror}.") from error
    return int(any(result.failure for result in results))
