"""The bodies of the longer commands."""
