"""Showing the log on the console, for `-v`."""

from __future__ import annotations

import logging

from planner.cli.console import remark
from planner.methods.log import logger, start_logging


class _LogToConsole(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(f"[{record.relativeCreated / 1000:.2f} s] {record.getMessage()}")


def show_log() -> None:
    logger().addHandler(_LogToConsole())
    start_logging()
