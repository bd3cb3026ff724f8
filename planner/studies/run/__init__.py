"""Running every method on every level. Begin with experiment.py."""
