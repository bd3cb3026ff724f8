"""A study is one experiment: `run/` conducts it, `record/` keeps it and `report/` shows it."""
