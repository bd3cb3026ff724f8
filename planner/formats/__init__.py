"""The file formats, with one module for each.

`levels/` and `plans/` read what people type, and write it back. `formulas/` writes for other
solvers. The modules beside them are what those share, such as the reading of text and of JSON.
"""
