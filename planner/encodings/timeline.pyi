from encodings.timeline import *  # noqa: F403, TID251
