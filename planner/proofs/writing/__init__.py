"""Writing a certificate. Read it in this order:

    certifying.py, strategy.py    the loop for one level, and the choices that it makes
    conquering.py, cubes.py       one horizon, which is split into cubes if it is hard
    loops.py, scheduling.py       running the loops' tasks
    statistics.py                 what they have cost
    layers.py, lrat.py, drat.py   the tasks that write each kind of evidence
    refutation.py, trimming.py    the solver with its log, and from that log to a proof
    fragments.py                  the proof of one cube
    fragment_store.py             keeping those, for a command that resumes
    checking.py                   handing all of those to the trusted checkers
    bounds.py, directory.py       the interval so far, and its certificate on the disk
    mending.py                    going on from a certificate that somebody has changed

Nothing here is trusted: `trusted/` checks all evidence before it is published or kept.
"""
