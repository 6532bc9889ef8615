"""From a request to a finished run, and what can be asked of it."""
