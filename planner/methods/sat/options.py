"""The options that several SAT methods share."""

from typing import Annotated

from planner.encodings.table import ENCODINGS
from planner.encodings.turn import TurnEncoding
from planner.methods.declaration import Effects, spelled, switched_off
from planner.methods.sat.backends.table import can_propagate, require_backend
from planner.puzzle.errors import InputError

ENTRY_POINT_GROUP = "virus_planner.encodings"
ENCODING_NAMES = f"{', '.join(ENCODINGS)}, or a .py file"

Solver = Annotated[str, "the SAT back end"]
EncodingLike = str | type[TurnEncoding]
Encoding = Annotated[EncodingLike, ENCODING_NAMES]
Symmetry = Annotated[bool, "merge interchangeable enzymes"]
Bound = Annotated[int, "positions to spend on a relaxed level for a lower bound; 0 for none"]
Propagate = Annotated[bool, "list moves by unit propagation; off finds each as a model"]
Seed = Annotated[int, "shuffle the clauses and their literals; 0 leaves them in order"]


def encoding_named(name: EncodingLike) -> type[TurnEncoding]:
    """One of ours, the class `Encoding` in a user's file, an entry point, or the class itself."""
    if isinstance(name, type):
        return _checked(name, "it", spelled(name))
    name = str(name)  # a program may give a Path
    if name in ENCODINGS:
        return ENCODINGS[name]
    from planner.encodings.frozen import FOR_ONE_HORIZON
    from planner.methods.plugins import Plugin, installed

    if name in FOR_ONE_HORIZON:
        cause = f"the encoding {name} holds for one horizon and for the exit as the goal"
        raise InputError(f"{cause}, so only prove, export, decode and Formula take it")
    if not name.endswith(".py") and name not in installed(ENTRY_POINT_GROUP):
        raise InputError(f"encoding is one of {ENCODING_NAMES}, not {name!r}")
    return _checked(Plugin(name, "Encoding", ENTRY_POINT_GROUP).content, "its Encoding", name)


def is_users(encoding: object) -> bool:
    """Whether it is none of those that come with the package, and so may be wrong."""
    from planner.encodings.frozen import FOR_ONE_HORIZON

    return encoding not in (*ENCODINGS, *ENCODINGS.values(), *FOR_ONE_HORIZON, "auto")


def _checked(kind: object, subject: str, source: str) -> type[TurnEncoding]:
    if not (isinstance(kind, type) and issubclass(kind, TurnEncoding)):
        raise InputError(f"{subject} is not a subclass of planner.TurnEncoding", source=source)
    if missing := sorted(kind.__abstractmethods__):
        raise InputError(f"{subject} lacks {', '.join(missing)}", source=source)
    possible = kind.POSSIBLE_AIDS
    is_collection = isinstance(kind.AIDS, tuple | list | set | frozenset)
    if not is_collection or any(aid not in possible for aid in kind.AIDS):
        cause = f"AIDS is a tuple of names from {tuple(possible)}, not {kind.AIDS!r}"
        raise InputError(cause, source=source)
    return kind


def listing_effects(solver: str) -> Effects:
    if can_propagate(solver):
        return {}
    return switched_off(["propagate"], f"{solver} does not tell what it propagates")


def require_pausing_or_auto(*, solver: str, **_: object) -> None:
    if solver != "auto":
        require_backend(solver, pausing=True)
