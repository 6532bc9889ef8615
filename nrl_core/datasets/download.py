"""Fetching the files of a named set."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from nrl_core.datasets.catalog import Entry, Remote
from nrl_core.errors import DownloadError

Progress = Callable[[float], None]
TIMEOUT = 20
CHUNK = 1 << 16


@dataclass
class _Meter:
    """The part of tqdm's interface that pooch calls, reporting one file's share of the whole."""

    report: Progress
    start: float
    share: float
    total: int = 0
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        self.report(self.start + self.share * (min(self.received / self.total, 1) if self.total else 0))

    def reset(self) -> None:
        """Called only at the end of a file, where the meter must not run back."""

    def close(self) -> None:
        """There is nothing to release."""


def fetch(entry: Entry, progress: Progress | None = None) -> list[Path]:
    """The set's files on this machine, downloading those that are missing."""
    missing = [remote for remote in entry.remotes if remote.local() is None]
    report = progress or (lambda _: None)
    done, total = 0, sum(remote.kilobytes for remote in missing)
    for remote in missing:
        _download(entry.title, remote, _Meter(report, done / total, remote.kilobytes / total))
        done += remote.kilobytes
    if missing:
        report(1.0)
    return [remote.local() or remote.download_path for remote in entry.remotes]


def _download(title: str, remote: Remote, meter: _Meter) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    path, host = remote.download_path, urlsplit(remote.url).hostname
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=CHUNK, timeout=TIMEOUT)
    try:
        pooch.retrieve(remote.url, remote.sha256, path.name, path.parent, downloader=downloader)
        return
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", 500)
        is_passing = status >= 500 or status in (408, 429)
        cause = f"{host} answered {status}; " + (
            "try again later" if is_passing else "it does not offer the file there"
        )
    except requests.exceptions.SSLError:
        cause = f"the certificate of {host} was not accepted; behind a proxy, name its own in REQUESTS_CA_BUNDLE"
    except requests.RequestException:
        cause = "the download was cut off" if meter.total or meter.received else f"{host} cannot be reached"
        cause += "; check the connection and try again"
    except ValueError:
        cause = f"{path.name} has the wrong checksum; try again"
    except OSError as error:
        raise DownloadError(f"{title} could not be saved in {path.parent}: {str(error.strerror).lower()}.") from None
    raise DownloadError(f"{title} could not be downloaded: {cause}. To fetch it by hand, save {remote.url} as {path}")
