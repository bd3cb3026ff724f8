"""Evidence that refutes the unrolled formula, in the LRAT format. Its checker is `check_lrat`."""
