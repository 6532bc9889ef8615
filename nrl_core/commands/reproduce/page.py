"""The results as the Markdown of docs/accuracy.md."""

from collections.abc import Iterator, Sequence

from nrl_core.commands.reproduce.cells import Target, tables
from nrl_core.commands.reproduce.results import Measurement

INTRODUCTION = """\
Our mean ± standard deviation in percent, with the published figure in brackets. The table numbers and their figures
are those of Aggarwal and Murty, *Machine Learning in Social Networks* (Springer, 2021). A name in `code` is the preset
used; a cell without one uses the defaults. Each cell has a floor, and one that falls short of it is marked as a miss.

`nrl reproduce --out docs/accuracy.md` writes this page. It saves each run as it ends, so it can be stopped and resumed.

| Option | Effect |
|---|---|
| `--data A,B`, `--algorithm A,B`, `--table 4.1,other` | Only these cells |
| `--seeds N` | Compute only the first N seeds of each cell |
| `--report` | Train nothing, and show the saved runs |
| `--fresh` | Delete the cells' saved runs first, as is needed after changing a method's code |"""


def markdown(results: Sequence[Measurement]) -> str:
    parts = ["# Accuracy", _summary(results), INTRODUCTION]
    for name, table in tables().items():
        if own := [result for result in results if result.cell.protocol.table == name]:
            header, *rows = (_list if table.as_list else _grid)(own)
            lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
            parts += [f"## {table.title}", table.text, "\n".join(lines), "\n".join(_shortfalls(own))]
    return "\n\n".join(part for part in parts if part) + "\n"


def _summary(results: Sequence[Measurement]) -> str:
    judged = [result for result in results if result.cell.floor is not None]
    measured = [result for result in judged if result.scores]
    misses = sum(result.miss(results) is not None for result in measured)
    return (
        f"Cells with a floor: {len(judged)}. Met: {len(measured) - misses}. Missed: {misses}. "
        f"Without a figure: {len(judged) - len(measured)}."
    )


def _entry(result: Measurement, others: Sequence[Measurement]) -> str:
    cell = result.cell
    published = ([f"{cell.published}"] if cell.published is not None else []) + (
        [f"fair {cell.fair}"] if cell.fair is not None else []
    )
    parts = [
        result.figure,
        f"({'; '.join(published)})" if published else "",
        f"`{cell.preset}`" if cell.preset and result.scores else "",
        "**miss**" if result.miss(others) else "",
    ]
    return " ".join(part for part in parts if part)


def _grid(results: Sequence[Measurement]) -> Iterator[list[str]]:
    columns = {result.cell.data: result.data_title for result in results}
    entries = {(result.cell.title, result.cell.data): _entry(result, results) for result in results}
    yield ["Method", *columns.values()]
    for title in dict.fromkeys(result.cell.title for result in results):
        yield [title, *(entries.get((title, data), "") for data in columns)]


def _list(results: Sequence[Measurement]) -> Iterator[list[str]]:
    yield ["Task", "Data", "Method", "Seeds", "Ours (published)", "Floor"]
    for result in sorted(results, key=lambda result: (result.cell.protocol.title, result.data_title)):
        cell = result.cell
        seeds = str(len(cell.runs))
        yield [cell.protocol.title, result.data_title, cell.title, seeds, _entry(result, results), _demand(cell)]


def _demand(cell: Target) -> str:
    parts = ("{:g}", cell.floor), (" to {:g}", cell.ceiling), (", and above {}", cell.above)
    return "".join(form.format(value) for form, value in parts if value is not None)


def _shortfalls(results: Sequence[Measurement]) -> Iterator[str]:
    for result in results:
        name = f"{result.cell.title} on {result.data_title}"
        if miss := result.miss(results):
            yield f"- Miss: {name} has {result.mean:.1f}, {miss}. {result.cell.tried}".rstrip()
        if result.failure:
            yield f"- Failed: {name}. {result.failure}"
