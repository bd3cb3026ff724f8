from encodings.chains import *  # noqa: F403, TID251
