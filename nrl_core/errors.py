"""Failures that a user can act on. Each carries one plain sentence, which the page and the CLI show as it is."""


class NrlError(Exception):
    """The base of every error meant for a user."""


class InputError(NrlError, ValueError):
    """A file, name or setting that cannot be used."""


class DownloadError(NrlError):
    """A data set could not be fetched or verified."""


class TrainingError(NrlError):
    """A method started but could not produce a result."""


class NotApplicableError(InputError):
    """A method or task does not fit the data."""


class ClusterError(InputError):
    """A Dask cluster cannot be reached or used."""


class StoreError(NrlError):
    """A run or upload could not be saved or opened."""


class DamagedError(StoreError):
    """Saved files cannot be read."""


class OutOfMemoryError(NrlError):
    """Nothing is wrong with the input, which must therefore not be discarded as damaged."""
