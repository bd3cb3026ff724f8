from pathlib import Path

STRIDE = int(Path(__file__).with_name("stride.txt").read_text())


def schedule(lower_bound, upper_bound):
    return lower_bound + STRIDE
