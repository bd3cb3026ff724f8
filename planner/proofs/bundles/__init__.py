"""Writing a bundle: many certificates, with an index and the checkers."""
