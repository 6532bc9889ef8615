"""A generated graph of the YouTube network's size, through the command line: `python -m benchmarks.million`.

It times `nrl run edges.csv node2vec --nodes nodes.csv --out DIR` with default settings, from files to files.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv

NODES, EDGES = 1_100_000, 3_000_000
COMMUNITIES, MIXING = 20, 0.2
DEGREE_EXPONENT = 2.2
SCORES = ("accuracy", "purity", "link_auc", "adamic_adar_auc")
COMMAND = [sys.executable, "-c", "import sys; from nrl_core.cli import main; sys.exit(main())"]


def generate(nodes: int, edges: int) -> tuple[np.ndarray, np.ndarray]:
    """Distinct edges with heavy-tailed degrees, and each node's community. A share MIXING of them ignore it."""
    random, size = np.random.default_rng(0), nodes // COMMUNITIES
    appeal = (np.arange(size) + 1.0) ** (-1 / (DEGREE_EXPONENT - 1))

    def members(communities: np.ndarray) -> np.ndarray:
        return communities * size + random.choice(size, len(communities), p=appeal / appeal.sum())

    nodes, spare = size * COMMUNITIES, edges // 2
    sources = np.append(np.arange(nodes), members(random.integers(COMMUNITIES, size=edges + spare - nodes)))
    astray = random.random(len(sources)) < MIXING
    targets = members(np.where(astray, random.integers(COMMUNITIES, size=len(sources)), sources // size))
    keys = np.minimum(sources, targets) * nodes + np.maximum(sources, targets)
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    kept = random.permutation(firsts[sources[firsts] != targets[firsts]][:edges])
    # The ids are shuffled, so that their order gives nothing away.
    ids = random.permutation(nodes)
    return ids[np.column_stack([sources[kept], targets[kept]])], np.argsort(ids) // size


def write_graph(folder: Path, nodes: int, edges: int) -> str:
    """Write edges.csv and nodes.csv, and describe the graph."""
    pairs, communities = generate(nodes, edges)
    csv.write_csv(pa.table({"source": pairs[:, 0], "target": pairs[:, 1]}), folder / "edges.csv")
    csv.write_csv(pa.table({"id": np.arange(len(communities)), "label": communities}), folder / "nodes.csv")
    hub = np.bincount(pairs.ravel()).max()
    return f"{len(communities):,} nodes, {len(pairs):,} edges, {COMMUNITIES} communities, largest degree {hub:,}"


def measure(command: list[str], folder: Path) -> tuple[str, float, int]:
    """A command's output, its wall time, and the most memory seen in it and its workers together."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, stdout=output, env=os.environ | {"NRL_HOME": str(folder / "home")})
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.05)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return output.read(), time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size, for a quick try")
    share = parser.parse_args().share
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graph = write_graph(folder, round(NODES * share), round(EDGES * share))
        arguments = ["run", "edges.csv", "node2vec", "--nodes", "nodes.csv", "--out", "out", "--json"]
        output, seconds, peak = measure([*COMMAND, *arguments], folder)
        written = sum(path.stat().st_size for path in (folder / "out").iterdir())
    result = json.loads(output)
    scores = ", ".join(f"{name} {result['scores'][name]:.3f}" for name in SCORES)
    print("| Generated graph | Whole command | Training and scoring | Peak memory | Written | Scores |")
    print("|---|---|---|---|---|---|")
    sizes = f"{peak / 1e9:.1f} GB | {written / 1e9:.1f} GB"
    print(f"| {graph} | {seconds:.0f} s | {result['seconds']:.0f} s | {sizes} | {scores} |")
    print("", *result["notes"], sep="\n")


if __name__ == "__main__":
    main()
