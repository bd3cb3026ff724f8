from encodings.geometry import *  # noqa: F403, TID251
