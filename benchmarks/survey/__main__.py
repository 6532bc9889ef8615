"""Times every algorithm, projection, layout, task, analysis, reader and export, and some commands; ranks the waits.

Work that has steps ends at the cap, and its time is projected from its pace (shown as ≈; too high for a method that
would have settled early). Any work is stopped at the limit (shown as >). Memory is the whole process's peak.
"""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from benchmarks.survey.cases import KINDS, Case, every_case
from benchmarks.survey.worker import Result, Worker

Results = dict[Case, Result]
RANKED = 20


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.survey", description=__doc__)
    parser.add_argument("--kind", nargs="+", choices=list(KINDS), help="only these kinds of work")
    parser.add_argument("--name", nargs="+", help="only these algorithms, tasks, formats and so on")
    parser.add_argument("--data", nargs="+", help="only these inputs")
    parser.add_argument("--cap", type=float, default=1, help="seconds before a time is projected (default 1)")
    parser.add_argument("--limit", type=float, default=20, help="seconds before work is stopped (default 20)")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a machine that is not quiet")
    parser.add_argument("--results", type=Path, help="a file that keeps each result, and from which to resume")
    return parser.parse_args()


def _saved(path: Path) -> Results:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {Case(**case): Result(**result) for case, result in map(json.loads, lines)}


def _seconds(result: Result) -> str:
    if result.status in ("refused", "failed"):
        return result.status
    mark = {"projected": "≈ ", "stopped": "> "}.get(result.status, "")
    return f"{mark}{result.seconds:.{0 if result.seconds >= 10 else 1 if result.seconds >= 1 else 2}f} s"


def _cell(result: Result | None) -> str:
    if result is None:
        return ""
    return _seconds(result) + (f", {result.peak_bytes / 1e9:.1f} GB" if result.peak_bytes else "")


def _table(header: list[str], rows: list[list[str]]) -> None:
    print("".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows)))


def report(results: Results) -> None:
    for kind in KINDS:
        if cases := [case for case in results if case.kind == kind]:
            names, inputs = dict.fromkeys(case.name for case in cases), dict.fromkeys(case.data for case in cases)
            rows = [[name, *(_cell(results.get(Case(kind, name, data))) for data in inputs)] for name in names]
            _table([kind.capitalize(), *inputs], rows)
    if unfinished := [[each.name, each.data, result.reason] for each, result in results.items() if result.reason]:
        _table(["Refused or failed", "Data", "Why"], unfinished)
    longest = sorted(results, key=lambda case: -results[case].seconds)[:RANKED]
    rows = [[case.name, case.kind, case.data, _cell(results[case])] for case in longest]
    _table(["Longest waits", "Kind", "Data", "Time and peak memory"], rows)


def main() -> int:
    arguments = _arguments()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NRL_HOME"] = folder
        filters = {field: values for field in ("kind", "name", "data") if (values := getattr(arguments, field))}
        cases = [case for case in every_case() if all(getattr(case, key) in filters[key] for key in filters)]
        path = arguments.results or Path(folder, "results.jsonl")
        results, worker = _saved(path), Worker(Path(folder), arguments.cap, arguments.limit, arguments.cpu)
        try:
            for _, group in groupby([case for case in cases if case not in results], lambda case: case.data):
                worker.renew()  # Or one input's memory would count against the next.
                for case in group:
                    results[case] = result = worker.measure(case)
                    print(case.data, case.kind, case.name, _cell(result), file=sys.stderr, flush=True)
                    with path.open("a", encoding="utf-8") as stream:
                        print(json.dumps([asdict(case), asdict(result)]), file=stream)
        finally:
            worker.stop()
    report({case: results[case] for case in cases})
    return any(results[case].status == "failed" for case in cases)


if __name__ == "__main__":
    sys.exit(main())
