"""The puzzle itself: board, level, move and rules. Standard library only."""
