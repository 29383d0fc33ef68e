"""The `gaborface` command."""

import signal
import sys

from . import _core


def main() -> int:
    """Runs the command line of this process, and returns its exit status."""
    # The command handles Ctrl-C itself, where Python would only note it for later.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run_command(sys.argv, len(sys.orig_argv) - len(sys.argv))


if __name__ == "__main__":
    sys.exit(main())
