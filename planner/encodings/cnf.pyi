from encodings.cnf import *  # noqa: F403, TID251
