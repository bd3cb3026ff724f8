"""The page of `virus-planner play`: parse a request, call the library, answer."""
