"""Starts the runner, and has it parse Python with this interpreter."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and the runner would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    runner = str(Path(__file__).parent / "bin" / "cudactx")
    # A --python of the user's comes later, and so wins.
    os.execv(runner, [runner, f"--python={sys.executable}", *sys.argv[1:]])


if __name__ == "__main__":
    main()
