"""Writing a level as a formula or a model for another solver, and reading its answer."""
