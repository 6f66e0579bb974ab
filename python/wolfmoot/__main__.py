"""The `wolfmoot` command."""

import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    # Python's handler only notes a Ctrl-C for Python code to act on, and no more of that will run.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.run(["wolfmoot", *sys.argv[1:]])


if __name__ == "__main__":
    main()
