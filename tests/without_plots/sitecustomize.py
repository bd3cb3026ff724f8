"""With this folder on PYTHONPATH, a command's studies have no plots."""

import sys
from types import ModuleType

plots = ModuleType("planner.studies.report.plots")
plots.Plot = tuple
plots.plots_of = lambda analysis, group: []
sys.modules[plots.__name__] = plots
