"""A Dask cluster as an executor. It needs the `cluster` extra, so import it through `executors.connect`."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from nrl_core.backends import prepare_process
from nrl_core.base import cores
from nrl_core.base.dataset import Dataset
from nrl_core.errors import ClusterError
from nrl_core.jobs.pool import Workers
from nrl_core.version import VERSION

PATIENCE_SECONDS = 4
MOST_HELD = 8
"""Beyond this many data sets, the workers let go of those that no work is waiting for."""


class _Holder(WorkerPlugin):
    """The scheduler hands a plugin to each worker once, even to one that joins later. Scattered data can be lost."""

    def __init__(self, data: Dataset) -> None:
        self.data = data


@dataclass(frozen=True)
class _Held:
    """Stands in for a data set among the arguments of a task."""

    plugin: str


def _call(version: str, function: Callable[..., Any], *arguments: Any) -> Any:
    if version != VERSION:
        raise ClusterError(f"A worker has NRL Explorer {VERSION}; install {version} there, as it is here.")
    cores.allow(lambda: 1)  # how the machine is shared out is for whoever starts its Dask workers
    prepare_process()
    plugins: Any = get_worker().plugins
    return function(*(plugins[each.plugin].data if isinstance(each, _Held) else each for each in arguments))


class Cluster(Workers):
    capacity = 1000

    def __init__(self, address: str) -> None:
        self.address = address
        self._lock = threading.Lock()
        self._refusal: tuple[float, ClusterError] | None = None
        self._connect()

    def _connect(self) -> None:
        try:
            client = Client(self.address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise ClusterError(
                f"No Dask scheduler answers at {self.address}; start one with `dask scheduler`, or check the address."
            ) from error
        try:
            client.wait_for_workers(1, PATIENCE_SECONDS)
        except OSError as error:
            client.close()
            raise ClusterError(
                f"The Dask scheduler at {self.address} has no workers; start some with `dask worker {self.address}`."
            ) from error
        self._client, self._executor, self._prefix = client, client.get_executor(pure=False), secrets.token_hex(4)
        self._waiting: dict[str, set[Future[Any]]] = {}
        self._is_lost = False

    def _reconnect(self) -> None:
        """A refusal stands for a moment, or each part of a batch would wait for its own."""
        if self._refusal and time.monotonic() < self._refusal[0]:
            raise self._refusal[1]
        try:
            self._close()
            self._connect()
        except ClusterError as error:
            self._refusal = time.monotonic() + PATIENCE_SECONDS, error
            raise

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Any trouble arrives through the future, as an error that has a sentence."""
        future: Future[Any] = Future()
        try:
            with self._lock:
                if self._is_lost or self._client.status != "running":
                    self._reconnect()
                sent = [self._hold(each, future) if isinstance(each, Dataset) else each for each in args]
                remote = self._executor.submit(partial(_call, VERSION, partial(fn, **kwargs), *sent))
        except ClusterError as error:
            future.set_exception(error)
        except Exception as error:
            advice = f"its scheduler and workers all need NRL Explorer {VERSION}"
            future.set_exception(ClusterError(f"The cluster refused the work ({type(error).__name__}); {advice}."))
        else:
            future.add_done_callback(lambda _: remote.cancel())
            remote.add_done_callback(partial(self._pass_on, future))
        return future

    def _pass_on(self, future: Future[Any], remote: Future[Any]) -> None:
        with suppress(InvalidStateError):
            try:
                future.set_result(remote.result())
            except CancelledError:
                self._is_lost |= not future.cancelled()
                future.set_exception(ClusterError(f"The connection to the Dask scheduler at {self.address} was lost."))
            except KilledWorker:
                future.set_exception(BrokenExecutor())
            except Exception as error:
                future.set_exception(error)

    def _hold(self, data: Dataset, future: Future[Any]) -> _Held:
        name = f"nrl-{self._prefix}-{data.digest}"
        if name not in self._waiting:
            for idle in [each for each, futures in self._waiting.items() if not futures][: -MOST_HELD + 1]:
                self._release(idle)
            self._client.register_plugin(_Holder(data), name=name)
            self._waiting[name] = set()
        self._waiting[name].add(future)
        future.add_done_callback(self._waiting[name].discard)
        return _Held(name)

    def _release(self, name: str) -> None:
        del self._waiting[name]
        self._client.unregister_worker_plugin(name)

    def kill(self, future: Future[Any], *, gently: bool = False) -> None:
        """Dask cannot interrupt a task: a part that has begun runs to its end and is dropped."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._close()

    def _close(self) -> None:
        # Dask logs a traceback if it is closed while it is looking for a lost scheduler.
        deadline = time.monotonic() + 3 * PATIENCE_SECONDS
        while self._client.status == "connecting" and time.monotonic() < deadline:
            time.sleep(0.05)
        for name in list(self._waiting) if self._client.status == "running" else []:
            with suppress(Exception):  # A scheduler that has restarted holds nothing.
                self._release(name)
        self._client.close()
