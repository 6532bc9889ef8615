"""Saved runs, uploads and caches on disk."""
