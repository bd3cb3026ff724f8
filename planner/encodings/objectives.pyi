from encodings.objectives import *  # noqa: F403, TID251
