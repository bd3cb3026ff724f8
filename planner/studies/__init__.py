"""Making levels, running methods on them, and reporting. Running and reporting share only files."""
