"""Runs dflearn commands in forked children that signal themselves just before their nth change to the disk.

As a script it reads a JSON line [arguments, signal, step] for each, and prints the child's exit code.
"""

import json
import os
import signal
import sys
from itertools import count

from dflearn.cli import main

CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "fcntl.flock"}
UNSIGNALLED = 99
"""The exit code of a child that finished in fewer steps."""


def child(arguments, number, step):
    steps, sent = count(), []

    def hook(event, details):
        is_change = event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
        if is_change and next(steps) == step:
            sent.append(number)
            os.kill(os.getpid(), number)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(hook)
    try:
        main(arguments)
    except SystemExit as stop:
        return stop.code if sent or stop.code else UNSIGNALLED


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, open(os.devnull, "w")  # noqa: PTH123, SIM115
    for line in sys.stdin:
        arguments, number, step = json.loads(line)
        if number is None:
            # Running it here once spares each child the imports.
            code = main(arguments, standalone_mode=False) or 0
        elif pid := os.fork():
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        else:
            os._exit(child(arguments, number, step))
        print(code, file=answers, flush=True)
