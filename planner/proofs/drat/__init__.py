"""Evidence that refutes the unrolled formula, in the DRAT format."""
