"""On PYTHONPATH, this hides from our code what Windows lacks. Libraries still see all of it."""

import builtins
import os
import signal
import sys

MODULES = {"fcntl", "resource", "tty", "pty", "termios"}
NAMES = {
    *("fork", "killpg", "setpgid", "wait4", "openpty", "sysconf", "sched_getaffinity"),
    *("register_at_fork", "pthread_sigmask", "SIGKILL", "SIGPIPE", "SIGCHLD"),
}


def asked_by_us():
    return (sys._getframe(2).f_globals.get("__package__") or "").startswith("planner")


class Hiding(type(os)):
    def __getattribute__(self, name):
        if name in NAMES and asked_by_us():
            raise AttributeError(name)
        return super().__getattribute__(name)


def hiding_import(name, *arguments, real=builtins.__import__, **keywords):
    if name in MODULES and asked_by_us():
        raise ModuleNotFoundError(name)
    return real(name, *arguments, **keywords)


os.__class__ = signal.__class__ = Hiding
builtins.__import__ = hiding_import
