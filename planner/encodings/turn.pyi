from encodings.turn import *  # noqa: F403, TID251
