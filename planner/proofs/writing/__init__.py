"""Writing a certificate. Begin with `certifying`; each kind of evidence has a file of its name."""
