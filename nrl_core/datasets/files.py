"""Bytes from paths, uploads and archives, within the limits."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any

import chardet

from nrl_core.datasets.advice import advice
from nrl_core.datasets.limits import check_limit, limit
from nrl_core.errors import InputError, NrlError, OutOfMemoryError

ENCODINGS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
"""Short lists of names are too little text to tell these from the code pages of DOS, old Macs and mainframes."""
COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh91AY": bz2, b"\xfd7zXZ": lzma}
NOT_TEXT = {
    b"\x89PNG": "a picture, not a graph",
    b"\xff\xd8\xff": "a picture, not a graph",
    b"GIF8": "a picture, not a graph",
    b"%PDF": "a PDF document, not a graph",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file; save it as .xlsx or CSV",
    **{
        bytes([0x80, protocol]): "a Python pickle, which could run code and is never opened" for protocol in range(2, 6)
    },
}


@dataclass(frozen=True)
class File:
    """A file's name and bytes, from disk, an upload or pasted text."""

    name: str
    content: bytes
    given_encoding: str | None = None

    @property
    def suffix(self) -> str:
        return PurePath(self.name.lower()).suffix

    @cached_property
    def encoding(self) -> str:
        """Empty for what is not text."""
        content = self.content.removesuffix(b"\x1a")
        found = (
            self.given_encoding
            or chardet.detect(content, encoding_era=ENCODINGS, max_bytes=len(content) + 1)["encoding"]
        )
        return "UTF-8" if found in ("ascii", "utf-8", "UTF-8-SIG") else found or ""

    def encoding_notes(self) -> list[str]:
        """Only Unicode says what it is, so any other encoding is shown with a word as it was read."""
        word = (
            re.search(r"[^\W\d]{0,20}[^\0-\x7f][^\W\d]{0,20}", self.text)
            if "utf" not in self.encoding.lower()
            else None
        )
        if word is None or self.given_encoding:
            return []
        other = "cp1250" if codecs.lookup(self.encoding).name == "cp1252" else "cp1252"
        remedy = f"if that is wrong, name another, as in {advice(encoding=other)}"
        return [f"Read {self.name} as {self.encoding}, which gives “{word[0]}”; {remedy}."]

    @cached_property
    def text(self) -> str:
        """The content as text, with every line ending in a line feed."""
        for start, what in NOT_TEXT.items():
            if self.content.startswith(start):
                raise InputError(f"{self.name} is {what}.")
        if not self.encoding:
            raise InputError(f"{self.name} is neither a known graph format nor text.")
        with reading_as(self.name, f"{self.encoding} text"):
            text = self.content.decode(self.encoding)
        if "\0" in text:
            raise InputError(f"{self.name} is neither a known graph format nor {self.encoding} text.")
        text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
        if not text or text.isspace():
            raise InputError(f"{self.name} is empty.")
        return text


Folder = dict[str, Callable[[], File]]
"""The files of a folder or archive by name, each opened only when called."""


@contextmanager
def reading_as(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a parsing library raises on a damaged file into one sentence."""
    try:
        yield
    except NrlError:
        raise
    except MemoryError:
        raise OutOfMemoryError(f"There is not enough free memory to read {name}.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be read as {kind}.") from None
    except Exception as error:
        cause = " ".join(str(error).split())[:160].rstrip(".") or "it is damaged"
        raise InputError(f"{name} cannot be read as {kind}: {cause}.") from error


def is_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike | File | io.IOBase)


def open_file(source: Any, encoding: str | None = None) -> File:
    """Read a path, a File or an open file such as an upload, and undo its compression."""
    if encoding:
        return replace(open_file(source), given_encoding=encoding)
    if isinstance(source, io.IOBase):
        stream: Any = source
        content = stream.getvalue() if hasattr(stream, "getvalue") else stream.read(limit("bytes") + 1)
        name = PurePath(str(getattr(source, "name", "The data"))).name
        source = File(name, content.encode() if isinstance(content, str) else content)
    elif not isinstance(source, File):
        source = _read_path(Path(source).expanduser())
    check_limit(source.name, "bytes", len(source.content))
    if not source.content:
        raise InputError(f"{source.name} is empty.")
    for start, codec in COMPRESSIONS.items():
        if source.content.startswith(start):
            return _decompressed(source, codec)
    return source


def _read_path(path: Path) -> File:
    try:
        check_limit(path.name, "bytes", path.stat().st_size)
        if not path.is_file():
            raise InputError(f"{path} is not a file.")
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {str(error.strerror).lower()}.") from None


def _decompressed(file: File, codec: Any) -> File:
    with reading_as(file.name, "a compressed file"), codec.open(io.BytesIO(file.content)) as stream:
        # Measure first and keep nothing, so that a small file cannot fill the memory before it is refused.
        while stream.read(1 << 22):
            check_limit(file.name, "unpacked bytes", stream.tell())
        stream.seek(0)
        return File(re.sub(r"(?i)\.(gz|bz2|xz)$", "", file.name), stream.read())


def open_zip(file: File) -> Folder:
    with reading_as(file.name, "a zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(file.content))
    members = [member for member in archive.infolist() if not member.is_dir()]
    check_limit(file.name, "files", len(members))
    check_limit(file.name, "unpacked bytes", sum(member.file_size for member in members))

    def extract(member: zipfile.ZipInfo) -> File:
        with reading_as(file.name, "a zip archive"), archive.open(member) as stream:
            return open_file(File(PurePath(member.filename).name, stream.read(member.file_size)))

    return _visible({member.filename: partial(extract, member) for member in members})


def open_folder(path: Path) -> Folder:
    """The files of a folder, and of its `raw` folder as PyTorch Geometric lays it out."""
    paths = sorted(inside for inside in (*path.glob("*"), *path.glob("raw/*")) if inside.is_file())
    return _visible({inside.relative_to(path).as_posix(): partial(open_file, inside) for inside in paths})


def _visible(folder: Folder) -> Folder:
    return {name: opener for name, opener in folder.items() if not PurePath(name).name.startswith(".")}
