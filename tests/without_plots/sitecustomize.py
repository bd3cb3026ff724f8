"""With this folder on PYTHONPATH, a command's studies have no plots."""

import sys

plots = sys.modules["planner.studies.report.plots"] = type(sys)("plots")
plots.Plot = tuple
plots.plots_of = lambda analysis, group: []
