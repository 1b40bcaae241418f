"""The wheel's command `mlird`. It is outside the package so that it does not import numpy."""

import os
import signal
import sys


def main() -> None:
    client = os.path.join(os.path.dirname(__file__), "mlird", "bin", "mlird")
    # Python ignores these, and the client would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(client, [client, *sys.argv[1:]])
