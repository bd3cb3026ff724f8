from encodings.compact import *  # noqa: F403, TID251
