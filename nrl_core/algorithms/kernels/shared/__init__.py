"""Counts of substructures for the graph kernels, and the way from counts to a Gram matrix and a picture."""
