from encodings.probed import *  # noqa: F403, TID251
