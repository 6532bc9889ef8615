"""What t-SNE, UMAP and the drawing of large graphs are made of."""
