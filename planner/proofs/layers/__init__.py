"""Evidence that lists every position within reach. Its checker is `check_layers`."""
