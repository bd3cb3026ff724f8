"""Where the command `virus-planner` begins."""

import gc
from typing import NoReturn


def start() -> NoReturn:
    gc.set_threshold(100_000)  # imports make many objects, and no garbage worth looking for
    from planner.cli.main import run

    run()


if __name__ == "__main__":
    start()
