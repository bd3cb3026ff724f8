"""Searching position by position, with a SAT solver that lists the moves. Begin with `search`."""
