from encodings.table import *  # noqa: F403, TID251
