"""A single file that the user wants written."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from planner.formats.files import protect_inputs
from planner.formats.text import STANDARD_STREAM, Source
from planner.outputs.output import Content, Output, Remark, faults_named, write_and_close
from planner.outputs.receipts import Receipts
from planner.outputs.streams import open_stream, require_open
from planner.puzzle.errors import InputError


class Destination:
    """A file to write, or standard output.

    It is refused before any work is done, if it is one of the `inputs` or cannot be written.
    """

    def __init__(self, target: Source, inputs: Iterable[Source], remark: Remark) -> None:
        self.is_standard_output = target == STANDARD_STREAM
        self.name = "standard output" if self.is_standard_output else os.fspath(target)
        if not self.name:
            raise InputError("the name of the file to write is empty")
        self._path = Path(target)
        self._remark = remark
        with faults_named(self.name):
            if self.is_standard_output:
                require_open(STANDARD_STREAM)
            else:
                protect_inputs([target], inputs)
                self._output().require_writable([self._path.name])

    def write(self, content: Content, *, force: bool = False) -> None:
        with faults_named(self.name):
            if self.is_standard_output:
                write_and_close(content, open_stream(STANDARD_STREAM))
            else:
                self._output().write(self._path.name, content, force=force)

    def _output(self) -> Output:
        folder = self._path.parent
        return Output(folder, Receipts.in_cache(folder), self._remark)
