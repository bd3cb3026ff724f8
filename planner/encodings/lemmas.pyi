from encodings.lemmas import *  # noqa: F403, TID251
