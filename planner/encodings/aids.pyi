from encodings.aids import *  # noqa: F403, TID251
