"""Short plans from parallel `steps`, which are put in order and then shortened in `windows`."""
