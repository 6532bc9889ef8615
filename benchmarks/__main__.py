"""Runs the benchmarks in turn, each in a process of its own: `make bench`, or `python -m benchmarks [NAME…]`.

What each prints is kept in the results folder, and one that is already there is not run again.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

BENCHMARKS = {
    "node2vec": "node2vec beside gensim and GRAPE",
    "gnn": "GCN and GAT beside PyTorch Geometric",
    "dense_gnn": "GCN, GraphSAGE and GAT on a large graph with dense features",
    "diffpool": "DiffPool beside PyTorch Geometric",
    "kernels": "The WL kernel beside GraKeL",
    "spectral": "Spectral from 10,000 to 100,000 nodes, checked against ARPACK",
    "links": "The top of the link list, beside simple indices",
    "heterophily": "Accuracy beyond citation graphs, beside plain PyG",
    "maps": "t-SNE, UMAP and the drawing beside their peers",
    "page": "Waits in the browser, and the notebook recipe",
    "watching": "What nrl.watch costs a training loop",
    "sweep": "A sweep on one core and on all",
    "reading": "Large files",
    "survey": "Everything, through the API and the command line",
    "page_survey": "Everything, through the page",
    "large_page": "The routers, from file to linked picture",
    "million": "A generated graph of a million nodes, through the command line",
    "million_page": "The same graph, from its files to the linked picture",
    "cold": "Launching, and the first uses after installing",
    "classroom": "Thirty visitors, and the server's memory over 200 runs",
}


def _run(name: str, result: Path) -> bool:
    lines = []
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-u", "-X", "utf8", "-m", f"benchmarks.{name}"]
        # An empty home, so that no saved run passes for a training.
        environment = os.environ | {"NRL_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
            for line in process.stdout or ():
                print(line, end="", flush=True)
                lines.append(line)
    if process.returncode == 0:
        result.write_text("".join(lines), encoding="utf-8")
    return process.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--results", type=Path, default=Path("build/bench"), help="default: %(default)s")
    parser.add_argument("--fresh", action="store_true", help="run those that have results, too")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark called {unknown[0]}")
    arguments.results.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in arguments.names or BENCHMARKS:
        result = arguments.results / f"{name}.md"
        is_kept = result.exists() and not arguments.fresh
        print(f"\n## {BENCHMARKS[name]}{f' (kept in {result})' if is_kept else ''}\n", flush=True)
        if is_kept:
            print(result.read_text(encoding="utf-8"), end="")
        elif not _run(name, result):
            failed.append(name)
    sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
