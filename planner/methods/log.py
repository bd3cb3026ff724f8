"""The log of what happens in each run. It goes to the logger `planner`, at the level INFO.

The module `logging` loads slowly, and a program that has not imported it cannot have asked.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logging import Logger

_INFO = 20


def is_logging() -> bool:
    return "logging" in sys.modules and logger().isEnabledFor(_INFO)


def start_logging() -> None:
    logger().setLevel(_INFO)


def log(run_name: str, text: str) -> None:
    if is_logging():
        logger().info("%s: %s", run_name, text)


def logger() -> Logger:
    import logging

    return logging.getLogger("planner")
