"""Compressed files. The same text always gives the same bytes."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from io import BytesIO
from types import ModuleType
from typing import NamedTuple, Protocol

from planner.puzzle.errors import InputError

_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS


class Compressor(Protocol):
    def compress(self, data: bytes, /) -> bytes: ...
    def flush(self) -> bytes: ...


class Compression(NamedTuple):
    module_name: str
    signature: bytes  # what its files begin with
    compressor: Callable[[ModuleType], Compressor]

    def module(self) -> ModuleType:
        """Import its module.

        That is done on use, because Python can be built without lzma and bz2.
        """
        try:
            return import_module(self.module_name)
        except ImportError:
            raise InputError(f"this Python lacks the module {self.module_name}; use gz") from None


COMPRESSIONS = {  # by suffix
    "xz": Compression("lzma", b"\xfd7zXZ", lambda lzma: lzma.LZMACompressor()),
    "gz": Compression("gzip", b"\x1f\x8b", lambda _: zlib.compressobj(wbits=_WITH_GZIP_HEADER)),
    "bz2": Compression("bz2", b"BZh", lambda bz2: bz2.BZ2Compressor()),
}


def compressed(lines: Iterable[str], suffix: str) -> Iterator[bytes]:
    compression = COMPRESSIONS[suffix]
    compressor = compression.compressor(compression.module())
    for line in lines:
        yield compressor.compress(line.encode())
    yield compressor.flush()


def decompressed(data: bytes, max_bytes: int) -> bytes:
    """Unpack the data, or leave it as it is if it is not compressed."""
    for suffix, compression in COMPRESSIONS.items():
        if data.startswith(compression.signature):
            file = compression.module().open(BytesIO(data))
            try:
                data = file.read(max_bytes + 1)
            except Exception as error:  # each module has errors of its own
                raise InputError(f"this {suffix} file is damaged: {error}") from None
            if len(data) > max_bytes:
                raise InputError(f"the file is over {max_bytes >> 20} MiB when it is unpacked")
            break
    return data
