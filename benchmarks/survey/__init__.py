"""Times everything that a user can wait for, on small and large inputs: `python -m benchmarks.survey --help`."""
