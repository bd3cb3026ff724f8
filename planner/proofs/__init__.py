"""Writing and checking certificates. The `check_*.py` files stand alone: copy them anywhere."""
