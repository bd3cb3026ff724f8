"""Methods that hand the puzzle to a solver of another paradigm. Each needs an extra."""
