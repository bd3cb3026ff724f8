"""Everything that a user can do, as functions. The command line only calls these."""
