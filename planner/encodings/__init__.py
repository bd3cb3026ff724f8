"""Clauses only: a level in, CNF and a decoder out.

The modules live in the top-level `encodings/` folder, a name that the standard library owns.
A wheel installs them here; in a checkout this package reaches across to them.
"""

import os

_checkout = os.path.dirname(os.path.dirname(__path__[0]))  # noqa: PTH120  (pathlib loads slowly)
if os.path.isfile(f"{_checkout}/encodings/placements.py"):  # noqa: PTH113
    __path__.append(f"{_checkout}/encodings")
