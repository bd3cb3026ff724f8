"""A method of your own, in one file: breadth-first search with a limit on the layer's width.

    virus-planner compare examples/levels --method sat --method examples/my_method.py:width=500 \\
        --out study
"""

from planner import Answer, Level, Move, Progress, Status, is_won, legal_turns


def run(level: Level, progress: Progress, *, width: int = 20_000) -> Answer:
    """Breadth-first search that gives up on a wide layer."""
    seen = {level.start}
    layer = {level.start: list[Move]()}  # position -> the plan that reaches it
    while 0 < len(layer) <= width:
        for position, plan in layer.items():
            if is_won(level, position):
                return Answer.optimal(plan)
        progress.rule_out(len(plan))  # this bound is reported even if the run is killed
        progress.count(positions=len(layer))
        layer = {
            turn.after: [*plan, turn.move]
            for position, plan in layer.items()
            for turn in legal_turns(level, position)
            if turn.after not in seen
        }
        seen.update(layer)
    return Answer(Status.UNKNOWN, limit="width") if layer else Answer(Status.UNSOLVABLE)
