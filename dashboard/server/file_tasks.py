"""Reading an upload and making a download. On a shared server a worker does it, within the visitor's limits."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

from dashboard.server import streamlit_internals, transfers, visitor
from dashboard.server.jobs import scheduler
from nrl_core import datasets
from nrl_core.datasets import File, Reading, ReadOptions
from nrl_core.errors import InputError
from nrl_core.jobs.hosting.file_tasks import FileTasks

Result = TypeVar("Result")


@cache
def _file_tasks() -> FileTasks:
    return FileTasks(scheduler().pools.files, visitor.limits())


def perform_for(owner: str, work: Callable[[], Result]) -> Result:
    return _file_tasks().perform(owner, work) if visitor.is_shared() else work()


def perform(work: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """work(...), whose arguments and result must survive pickling."""
    return perform_for(visitor.store().owner, partial(work, *arguments, **options))


def as_file(upload: Any) -> File:
    return File(upload.name, upload.getvalue())


def take(upload: Any) -> File:
    """For a drop zone that is emptied afterwards: the server lets go of its own copy."""
    streamlit_internals.forget_upload(upload.file_id)
    transfers.uploads.forget(streamlit_internals.this_tab(), upload.file_id)
    return as_file(upload)


def read(source: Any, nodes: Any, options: ReadOptions) -> Reading:
    try:
        return perform(datasets.read, source, nodes, options)
    except InputError as error:
        return Reading(options, error=error)
