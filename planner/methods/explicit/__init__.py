"""Methods that list positions themselves. `astar` and `bitboard` are pasted into the CodinGame bot,
so they may import only the standard library and each other."""
