"""What changes in t-SNE and UMAP as the points grow many, and what it costs. Importing this loads nothing heavy."""

EXACT_ROWS = 10_000
"""Above this, neighbours are approximate and fewer."""
MOST_PAIRS = 30_000_000
"""Of points and their neighbours. Each takes about 50 bytes while the affinities are built."""


def most_neighbours(rows: int) -> int:
    return min(rows - 1, max(MOST_PAIRS // rows, 15))


def search_seconds(rows: int) -> float:
    """On one core, for vectors of about 128 dimensions."""
    return 6e-9 * rows**2 if rows <= EXACT_ROWS else 2.5e-5 * rows + 1.2e-11 * rows**2
