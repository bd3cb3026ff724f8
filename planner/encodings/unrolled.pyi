from encodings.unrolled import *  # noqa: F403, TID251
