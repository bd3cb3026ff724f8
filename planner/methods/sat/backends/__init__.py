"""The SAT solvers, behind the one `interface`.

`table.py` says what each of python-sat's can do. `pysat_wrapper.py` calls them as its manual says,
`pysat_core.py` through its compiled core, and `own_solver.py` runs a solver of the user's own.
"""
