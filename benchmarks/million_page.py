"""The generated graph of a million nodes, from its files to the linked picture: `python -m benchmarks.million_page`."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.large_page import measure
from benchmarks.million import EDGES, NODES, write_graph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size, for a quick try")
    share = parser.parse_args().share
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"| Generated graph | {write_graph(folder, round(NODES * share), round(EDGES * share))} |")
        measure([folder / "edges.csv", folder / "nodes.csv"], projections=(), lassos=1)


if __name__ == "__main__":
    main()
