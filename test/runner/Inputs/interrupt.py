"""usage: interrupt.py edit|overflow RUNNER [OPTION...]

Disturbs a run at a known moment, in the working directory's copy of program/.
"""

import fcntl
import os
import resource
import subprocess
import sys
from pathlib import Path


def edit(command: list[str]) -> None:
    """Edits a file between the parse and the fix, while the runner waits to print more than a pipe holds."""
    reader, writer = os.pipe()
    size = fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    # Each of these gets a finding.
    leak = Path(__file__).with_name("leak.c").read_text()
    with Path("many.cpp").open("w") as file:
        file.writelines(leak.replace("clear", f"clear{number}") for number in range(size // 50))
    with subprocess.Popen([*command, "--fix", "--no-cache"], stdout=writer) as runner, open(reader, "rb") as output:
        os.close(writer)
        os.read(reader, 1)
        with Path("shutdown.cpp").open("a") as file:
            file.write("// Edited.\n")
        output.read()
    print("exit code", runner.returncode)


def overflow(command: list[str]) -> None:
    """The system ends a process that writes past its limit, and so in the middle of a file."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    done = subprocess.run(command, preexec_fn=limit, capture_output=True, check=False)
    if done.returncode in (0, 1):
        sys.exit("the run was not cut short")


{"edit": edit, "overflow": overflow}[sys.argv[1]](sys.argv[2:])
