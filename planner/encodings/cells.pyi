from encodings.cells import *  # noqa: F403, TID251
