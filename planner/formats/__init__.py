"""Reading and writing: one file per format. `levels` detects a level's format from its content."""
