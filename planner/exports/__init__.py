"""Exporting levels for other solvers, and decoding their answers. Begin with `exporter`."""
