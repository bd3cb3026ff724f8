"""Writing a certificate, in tasks that each leave something behind. Begin with `certifying`.

certifying.py   which task comes next for a level; `scheduling.py` runs them, as `jobs.py`
layers.py, lrat.py, drat.py   the tasks that write each kind of evidence
refutation.py, trimming.py    the solver with its log, and from that log to a proof
cubes.py, splitting.py, pieces.py   a hard horizon: its tasks, their order, and their proofs
standing.py, staging.py       the interval so far, and its certificate on the disk
"""
