"""Running methods in child processes under limits, and judging what they answer."""
