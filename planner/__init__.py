"""Shortest plans for CodinGame's The Virus. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from planner.version import __version__ as __version__

# Each is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "api.auditing": ("audit",),
    "api.census": ("census",),
    "api.comparing": ("compare", "compare_like", "report"),
    "api.converting": ("convert",),
    "api.decoding": ("decode",),
    "api.examples": ("copy_examples",),
    "api.exporting": ("export",),
    "api.formulas": ("Formula",),
    "api.generating": ("generate",),
    "api.graphing": ("graph",),
    "api.playing": ("Hint", "check", "hint"),
    "api.proving": ("prove", "prove_all", "verify"),
    "api.refereeing": ("referee",),
    "api.solving": ("ShortestPlans", "shortest_plans", "solve"),
    "audits.auditor": ("Audit",),
    "audits.checking": ("Fault",),
    "bots.verdicts": ("Refereed",),
    "encodings.flow": ("FlowEncoding",),
    "encodings.placements": ("PlacementEncoding",),
    "encodings.turn": ("TurnEncoding",),
    "exports.decoding": ("Decoded",),
    "formats.levels": ("format_level", "load_level", "parse_level"),
    "generators.sets": ("Generated",),
    "methods.contract": ("Answer", "Status"),
    "methods.progress": ("Attempt", "Progress"),
    "proofs.trusted.claim": ("Claim",),
    "proofs.trusted.verdict": ("Verdict",),
    "puzzle.board": ("Board", "Direction"),
    "puzzle.errors": ("InputError",),
    "puzzle.level": ("Level", "Molecule", "Move"),
    "puzzle.rules": ("IllegalMove", "Turn", "is_won", "legal_turns"),
    "running.tasks": ("LimitReached", "Watcher"),
    "solving.checking": ("Check",),
    "solving.result": ("Result",),
    "solving.table": ("Method", "register_method", "with_options"),
    "studies.report.reruns": ("Difference", "Rerun"),
    "wording.stops": ("Stop",),
}

if TYPE_CHECKING:
    from planner.api.auditing import audit as audit
    from planner.api.census import census as census
    from planner.api.comparing import compare as compare
    from planner.api.comparing import compare_like as compare_like
    from planner.api.comparing import report as report
    from planner.api.converting import convert as convert
    from planner.api.decoding import decode as decode
    from planner.api.examples import copy_examples as copy_examples
    from planner.api.exporting import export as export
    from planner.api.formulas import Formula as Formula
    from planner.api.generating import generate as generate
    from planner.api.graphing import graph as graph
    from planner.api.playing import Hint as Hint
    from planner.api.playing import check as check
    from planner.api.playing import hint as hint
    from planner.api.proving import prove as prove
    from planner.api.proving import prove_all as prove_all
    from planner.api.proving import verify as verify
    from planner.api.refereeing import referee as referee
    from planner.api.solving import ShortestPlans as ShortestPlans
    from planner.api.solving import shortest_plans as shortest_plans
    from planner.api.solving import solve as solve
    from planner.audits.auditor import Audit as Audit
    from planner.audits.checking import Fault as Fault
    from planner.bots.verdicts import Refereed as Refereed
    from planner.encodings.flow import FlowEncoding as FlowEncoding
    from planner.encodings.placements import PlacementEncoding as PlacementEncoding
    from planner.encodings.turn import TurnEncoding as TurnEncoding
    from planner.exports.decoding import Decoded as Decoded
    from planner.formats.levels import format_level as format_level
    from planner.formats.levels import load_level as load_level
    from planner.formats.levels import parse_level as parse_level
    from planner.generators.sets import Generated as Generated
    from planner.methods.contract import Answer as Answer
    from planner.methods.contract import Status as Status
    from planner.methods.progress import Attempt as Attempt
    from planner.methods.progress import Progress as Progress
    from planner.proofs.trusted.claim import Claim as Claim
    from planner.proofs.trusted.verdict import Verdict as Verdict
    from planner.puzzle.board import Board as Board
    from planner.puzzle.board import Direction as Direction
    from planner.puzzle.errors import InputError as InputError
    from planner.puzzle.level import Level as Level
    from planner.puzzle.level import Molecule as Molecule
    from planner.puzzle.level import Move as Move
    from planner.puzzle.rules import IllegalMove as IllegalMove
    from planner.puzzle.rules import Turn as Turn
    from planner.puzzle.rules import is_won as is_won
    from planner.puzzle.rules import legal_turns as legal_turns
    from planner.running.tasks import LimitReached as LimitReached
    from planner.running.tasks import Watcher as Watcher
    from planner.solving.checking import Check as Check
    from planner.solving.result import Result as Result
    from planner.solving.table import Method as Method
    from planner.solving.table import register_method as register_method
    from planner.solving.table import with_options as with_options
    from planner.studies.report.reruns import Difference as Difference
    from planner.studies.report.reruns import Rerun as Rerun
    from planner.wording.stops import Stop as Stop
else:
    __all__ = sorted(["__version__", *[name for names in _HOMES.values() for name in names]])

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"planner.{module}"), name)
        raise AttributeError(f"module 'planner' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
