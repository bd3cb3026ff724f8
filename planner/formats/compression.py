"""Compressing a text as it is written. The same text always gives the same bytes."""

from __future__ import annotations

import bz2
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS


class Compressor(Protocol):
    def compress(self, data: bytes, /) -> bytes: ...
    def flush(self) -> bytes: ...


COMPRESSORS: dict[str, Callable[[], Compressor]] = {  # by suffix
    "xz": lzma.LZMACompressor,
    "gz": lambda: zlib.compressobj(wbits=_WITH_GZIP_HEADER),
    "bz2": bz2.BZ2Compressor,
}


def compressed(lines: Iterable[str], suffix: str) -> Iterator[bytes]:
    compressor = COMPRESSORS[suffix]()
    for line in lines:
        yield compressor.compress(line.encode())
    yield compressor.flush()
