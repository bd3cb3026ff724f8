"""The table of encodings."""

from __future__ import annotations

from planner.encodings.cells import CellEncoding
from planner.encodings.compact import CompactEncoding
from planner.encodings.flow import FlowEncoding
from planner.encodings.placements import PlacementEncoding
from planner.encodings.turn import TurnEncoding

EncodingClass = type[TurnEncoding] | type[FlowEncoding]

TURN_ENCODINGS: dict[str, type[TurnEncoding]] = {
    "placements": PlacementEncoding,
    "compact": CompactEncoding,
    "cells": CellEncoding,
}
ENCODINGS: dict[str, EncodingClass] = {**TURN_ENCODINGS, "flow": FlowEncoding}
