"""Writing and checking certificates. `check_layers` stands alone and imports nothing of ours."""
