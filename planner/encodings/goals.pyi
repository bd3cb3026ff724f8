from encodings.goals import *  # noqa: F403, TID251
