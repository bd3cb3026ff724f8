def schedule(lower_bound, upper_bound):
    return lower_bound + 2
