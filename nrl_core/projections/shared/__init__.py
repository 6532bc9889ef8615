"""Affinities, neighbour search and cost estimates that t-SNE and UMAP share."""
