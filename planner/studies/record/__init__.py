"""A study as it is stored: its design, its runs and the files that they used."""
