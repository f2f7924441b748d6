"""usage: orphans.py FIFO RUNNER [OPTION...]

Ends the runner while a worker reads the FIFO, and requires that the worker ends too.
"""

import os
import select
import signal
import subprocess
import sys

fifo, *command = sys.argv[1:]
# Only so that a failure is no hang.
signal.alarm(300)
for how in (signal.SIGTERM, signal.SIGINT, signal.SIGKILL):
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as runner:
        # This returns once the worker has opened the other end.
        writer = os.open(fifo, os.O_WRONLY)
        runner.send_signal(how)
    # A pipe with no reader left reports an error.
    watch = select.poll()
    watch.register(writer, select.POLLERR)
    watch.poll()
    os.close(writer)
