"""Torch models that turn each graph of a collection into one vector."""
