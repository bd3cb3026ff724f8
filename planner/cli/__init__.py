"""The command line: parse, call, print. Each command in `commands` has a module of its name."""
