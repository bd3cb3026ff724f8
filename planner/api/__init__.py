"""The calls in `planner.__all__`, with one module for each command.

A call takes what a user gives, and hands the work to the folder that owns it.
"""
