"""The options that several SAT methods share."""

from typing import Annotated

from planner.encodings.flow import FlowEncoding
from planner.encodings.table import ENCODINGS, TURN_ENCODINGS, EncodingClass
from planner.encodings.turn import TurnEncoding
from planner.methods.declaration import Effects, spelled, switched_off
from planner.methods.sat.backends.table import can_propagate, require_backend
from planner.puzzle.errors import InputError

ENTRY_POINT_GROUP = "virus_planner.encodings"
ENCODING_NAMES = f"{', '.join(ENCODINGS)}, or a .py file"
TURN_ENCODING_NAMES = f"{', '.join(TURN_ENCODINGS)}, or a .py file"

Solver = Annotated[str, "the SAT back end"]
EncodingLike = str | EncodingClass
Encoding = Annotated[EncodingLike, TURN_ENCODING_NAMES]
Symmetry = Annotated[bool, "merge interchangeable enzymes"]
Bound = Annotated[int, "positions to spend on a relaxed level for a lower bound; 0 for none"]
Propagate = Annotated[bool, "list moves by unit propagation; off finds each as a model"]
Seed = Annotated[int, "shuffle the clauses and their literals; 0 leaves them in order"]


def any_encoding_named(name: EncodingLike) -> EncodingClass:
    """The class of an encoding.

    It is one of ours, `Encoding` in a user's file, an entry point, or the class itself.
    """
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


def encoding_named(name: EncodingLike) -> type[TurnEncoding]:
    """The class of an encoding that says where each molecule is.

    Raises InputError for any other.
    """
    kind = any_encoding_named(name)
    if not issubclass(kind, TurnEncoding):
        raise InputError(f"{spelled(name)} is a flow encoding, so its method is sat-flow")
    return kind


def flow_encoding_named(name: EncodingLike) -> type[FlowEncoding]:
    kind = any_encoding_named(name)
    if not issubclass(kind, FlowEncoding):
        methods = "sat-unrolled and sat-probing"
        raise InputError(f"{spelled(name)} is no flow encoding, so its methods are {methods}")
    return kind


def is_users(encoding: object) -> bool:
    """Whether it is none of those that come with the package, and so may be wrong."""
    from planner.encodings.frozen import FOR_ONE_HORIZON

    return encoding not in (*ENCODINGS, *ENCODINGS.values(), *FOR_ONE_HORIZON, "auto")


def _checked(kind: object, subject: str, source: str) -> EncodingClass:
    if isinstance(kind, type) and issubclass(kind, FlowEncoding):
        return kind
    if not (isinstance(kind, type) and issubclass(kind, TurnEncoding)):
        bases = "planner.TurnEncoding or planner.FlowEncoding"
        raise InputError(f"{subject} is not a subclass of {bases}", source=source)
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
