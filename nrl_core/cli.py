"""The `nrl` command. Heavy imports wait until a command needs them, so that `nrl list` answers at once."""

import argparse
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from nrl_core import catalog
from nrl_core.backends import prepare_process
from nrl_core.base.options import TASKS, RunOptions
from nrl_core.base.progress import progress_bar
from nrl_core.commands.reproduce import command as reproduce
from nrl_core.errors import DownloadError, InputError, NrlError
from nrl_core.version import VERSION

if TYPE_CHECKING:
    from nrl_core.base.dataset import Dataset

RUN_OPTIONS = ("seed", "split_seed", "labelled_share", "folds", "link_scorer", "hold_out")
ASSIGNING_FLAGS = ("--set", "--data-set")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def _parser() -> Parser:
    parser = Parser(prog="nrl", description="Train and score graph embeddings.")
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    output = Parser(add_help=False)
    output.add_argument("--json", action="store_true", help="print JSON")
    data = Parser(add_help=False, parents=[output])
    data.add_argument("data", metavar="DATA", help="a name from `nrl list datasets`, or a path")
    data.add_argument("--nodes", metavar="FILE", help="a table of node ids, labels and features")
    data.add_argument("--label", metavar="COLUMN", help="the node column that holds the classes")
    direction = data.add_mutually_exclusive_group()
    direction.add_argument("--directed", action="store_true", default=None, help="edges go from source to target")
    direction.add_argument("--undirected", dest="directed", action="store_false", help="edges go both ways")
    data.add_argument(
        "--data-set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="reading options or a generator's settings, one or more",
    )

    listing = commands.add_parser("list", parents=[output], help="list the data sets and the algorithms")
    listing.add_argument("what", nargs="?", choices=list(LISTS), help="only these")
    listing.set_defaults(command=_list)
    commands.add_parser("info", parents=[data], help="describe a data set").set_defaults(command=_info)

    training = Parser(add_help=False, parents=[data])
    training.add_argument("algorithm", metavar="ALGORITHM", help="a name from `nrl list algorithms`")
    training.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="one or more parameters, or preset=NAME"
    )
    training.add_argument(
        "--tasks", metavar="A,B", help=f"any of {', '.join(TASKS)} (default: the first three, where they fit)"
    )
    for name in RUN_OPTIONS:
        training.add_argument(f"--{name.replace('_', '-')}", metavar="VALUE", help=RunOptions.declared()[name].help)

    run = commands.add_parser("run", parents=[training], help="train, score and save")
    run.add_argument("--out", metavar="DIR", help="write the vectors, tables and scores to this folder")
    run.add_argument("--workers", type=int, metavar="N", help="processes to use (default: as many as would help)")
    run.set_defaults(command=_run)

    sweep = commands.add_parser("sweep", parents=[training], help="run every combination of some parameters' values")
    sweep.add_argument(
        "--grid", action="extend", nargs="+", required=True, metavar="NAME=A,B", help="a parameter and its values"
    )
    sweep.add_argument("--seeds", type=int, default=1, metavar="N", help="repeat each cell with this many seeds")
    where = sweep.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="processes to use (default: one per core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="send the work to this Dask scheduler")
    sweep.add_argument("--choose-by", metavar="SCORE", help="the score whose validation value picks the best cell")
    sweep.add_argument("--csv", type=Path, metavar="FILE", help="write a row per run to this file")
    sweep.set_defaults(command=_sweep)

    warm = commands.add_parser("warm", help="compile, download and work out the lessons before a talk")
    warm.add_argument("data", nargs="*", metavar="DATA", help="names from `nrl list datasets` to have offline")
    warm.set_defaults(command=_warm)

    tables = commands.add_parser("reproduce", help="rebuild the published accuracy tables")
    reproduce.add_arguments(tables)
    tables.set_defaults(command=reproduce.main)
    return parser


def _one_per_flag(words: Sequence[str]) -> Iterator[str]:
    """Repeats the flag in `--set p=1 q=2`. With argparse's own `nargs`, it would swallow a DATA that follows it."""
    flag = ""
    for previous, word in zip(["", *words], words, strict=False):
        if previous in ASSIGNING_FLAGS:
            flag = previous
        elif flag and re.match(r"\w+=", word):
            yield flag
        else:
            flag = name if (name := word.partition("=")[0]) in ASSIGNING_FLAGS else ""
        yield word


def _assignments(texts: list[str]) -> dict[str, Any]:
    for text in texts:
        if "=" not in text:
            raise InputError(f"Write a setting as name=value, not {text!r}.")
    return {name.strip(): value.strip() for name, _, value in (text.partition("=") for text in texts)}


def _data_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("nodes", "label", "directed")} | _assignments(
        arguments.data_set
    )


def _load(arguments: argparse.Namespace) -> "Dataset":
    from nrl_core.datasets import load

    with progress_bar("Downloading") as advance:
        options: dict[str, Any] = _data_options(arguments) | {"progress": advance}
        return load(arguments.data, **options)


def _print_rows(rows: Sequence[Sequence[object]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _datasets() -> list[dict[str, Any]]:
    from nrl_core.datasets.catalog import entries

    columns = ("id", "title", "level", "origin", "size")
    return [{name: getattr(entry, name) for name in columns} for entry in entries().values()]


def _algorithms() -> list[dict[str, Any]]:
    return [
        {
            "id": name,
            "title": kind.info.title,
            "level": kind.info.level,
            "family": catalog.family_of(name),
            "parameters": kind().model_dump(),
            "presets": list(kind.info.presets),
        }
        for name, kind in catalog.algorithms().items()
    ]


LISTS = {"datasets": _datasets, "algorithms": _algorithms}


def _list(arguments: argparse.Namespace) -> None:
    found = {what: listed() for what, listed in LISTS.items() if arguments.what in (None, what)}
    if arguments.json:
        print(json.dumps(found.get(arguments.what, found), indent=2))
        return
    for number, (what, entries) in enumerate(found.items()):
        if not arguments.what:
            print(("\n" if number else "") + what.upper())
        _print_rows([[value for value in entry.values() if isinstance(value, str)] for entry in entries])


def _for_shell(text: str) -> str:
    from nrl_core.datasets.advice import for_shell

    return for_shell(text)


def _told(how_read: str, notes: Sequence[str]) -> list[tuple[str, str]]:
    reading = [("read", how_read)] if how_read else []
    return [*reading, *(("note", _for_shell(note)) for note in notes)]


def _info(arguments: argparse.Namespace) -> None:
    summary = _load(arguments).summary()
    if arguments.json:
        print(json.dumps(summary, indent=2))
    else:
        told = _told(summary.pop("how_read"), summary.pop("notes"))
        summary["sides"] = ", ".join(f"{count:,} {side}" for side, count in summary["sides"].items())
        counts = [(name, f"{value:.2f}" if isinstance(value, float) else value) for name, value in summary.items()]
        _print_rows([*((name, value) for name, value in counts if value not in (None, "")), *told])


def _settings_and_tasks(arguments: argparse.Namespace) -> tuple[dict[str, Any], list[str] | None]:
    settings = _assignments(arguments.set)
    settings |= {name: value for name in RUN_OPTIONS if (value := getattr(arguments, name)) is not None}
    tasks = None if arguments.tasks is None else [task.strip() for task in arguments.tasks.split(",") if task.strip()]
    return settings, tasks


def _run(arguments: argparse.Namespace) -> int:
    """Returns 1 if the run could not be saved, after giving its results."""
    from nrl_core import api
    from nrl_core.runs.verdict import shortfall, spectral_credit

    settings, tasks = _settings_and_tasks(arguments)
    data = _load(arguments)
    with progress_bar("Training") as advance:
        run = api.run_with(
            data, arguments.algorithm, settings, tasks, lambda update: advance(update.progress), arguments.workers
        )
    if run.unsaved:
        print(run.unsaved, file=sys.stderr)
    if arguments.out:
        from nrl_core.export import Source, write_folder
        from nrl_core.export.folder import left_out

        write_folder(run, arguments.out, Source(arguments.data, _data_options(arguments)))
        if sentence := left_out(run):
            print(sentence, file=sys.stderr)
    if arguments.json:
        described = {"id": run.id, "scores": run.scores, "seconds": run.seconds, "notes": run.notes}
        print(json.dumps(described | {"how_read": data.how_read}, indent=2))
    else:
        scores = [(name, f"{value:.4f}") for name, value in run.scores.items() if not name.startswith("validation_")]
        notes = _told(data.how_read, (*data.notes, *run.notes, *filter(None, [shortfall(run), spectral_credit(run)])))
        _print_rows([("id", run.id), ("seconds", f"{run.seconds:.2f}"), *scores, *notes])
    return int(bool(run.unsaved))


def _sweep(arguments: argparse.Namespace) -> int:
    """Returns 1 if a run failed, after printing the rest."""
    from nrl_core import api
    from nrl_core.sweeps.text import summary

    (settings, tasks), grid, data = _settings_and_tasks(arguments), _assignments(arguments.grid), _load(arguments)
    with progress_bar("Sweeping") as advance:
        where = arguments.scheduler, arguments.workers
        sweep = api.sweep_with(data, arguments.algorithm, grid, settings, arguments.seeds, tasks, *where, advance)
    if arguments.json:
        print(json.dumps(sweep.rows, indent=2))
    else:
        _print_rows(summary(sweep, arguments.choose_by))
        for _, sentence in _told(data.how_read, data.notes):
            print(sentence, file=sys.stderr)
    if arguments.csv:
        try:
            arguments.csv.write_text(sweep.to_csv(), encoding="utf-8")
        except OSError as error:
            raise InputError(f"Could not write {arguments.csv}: {error.strerror}.") from error
    return int(bool(sweep.failures))


def _warm(arguments: argparse.Namespace) -> int:
    from nrl_core.commands.warm import stages

    status = 0
    for stage in stages(arguments.data):
        try:
            with progress_bar(stage.title) as advance:
                achieved = stage.perform(advance)
            print(achieved, flush=True)
        except DownloadError as error:
            # The lessons need no network, so they are still worth warming.
            print(error, file=sys.stderr)
            status = 1
    return status


def main(argv: Sequence[str] | None = None) -> int:
    prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe or a file gets the local code page, which lacks most of the world's names.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        arguments = _parser().parse_args(list(_one_per_flag(sys.argv[1:] if argv is None else argv)))
        status = arguments.command(arguments) or 0
        sys.stdout.flush()
        return status
    except NrlError as error:
        print(_for_shell(str(error)), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
