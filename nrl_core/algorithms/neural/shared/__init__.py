"""The torch modules of the node-level neural methods."""
