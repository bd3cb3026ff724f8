from encodings.frontier import *  # noqa: F403, TID251
