"""The SAT methods and their parts. They learn about moves only from the clauses."""
