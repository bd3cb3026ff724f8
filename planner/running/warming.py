"""Bringing a forked process to one state, whatever it has loaded since the fork.

A fork copies a page when it first writes there, which costs a short run a few milliseconds. Loading
a user's file copies some pages beforehand, and made an unchanged encoding look up to 9% faster.
"""

import gc
import sys

MOST_BLOCKS = 2_000_000  # a caller with more objects would have us copy too much
AT_A_TIME = 1000


def warm_up() -> None:
    """Touch the pages that a run would have to copy, which takes about 20 ms."""
    if sys.getallocatedblocks() > MOST_BLOCKS:
        return
    gc.unfreeze()
    containers = gc.get_objects()
    gc.freeze()
    for start in range(0, len(containers), AT_A_TIME):
        gc.get_referents(*containers[start : start + AT_A_TIME])  # writes their reference counts
    small = [bytes(size) for size in range(0, 480, 16) for _ in range(300)]
    large = [bytes(size) for size in range(600, 8600, 32)]
    del small, large  # they have filled the gaps between those objects
