"""One executor: tasks in child processes under limits, here or on Dask, with a resumable log."""
