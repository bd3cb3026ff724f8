from encodings.placements import *  # noqa: F403, TID251
