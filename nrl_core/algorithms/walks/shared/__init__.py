"""What the walk methods share: a corpus of walks, and skip-gram on it."""
