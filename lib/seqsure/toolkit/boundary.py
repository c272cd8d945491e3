"""The one place where an error becomes a line of text and an exit code."""

import errno
import os
import signal
import sys
import tempfile
from collections.abc import Callable

from seqsure.errors import SeqsureError

INTERRUPTED = 130
ERROR_MARK = ": error: "  # between the program's name and the message


def guarded(program: str, work: Callable[[], object]) -> int:
    """Run `work` and return the exit code. With SEQSURE_DEBUG set, errors keep their traceback."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        work()
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("SEQSURE_DEBUG"):
            raise
        code, message = _explain(error)
        printable = "".join(letter if letter.isprintable() else " " for letter in message)
        print(f"{program}{ERROR_MARK}{printable}", file=sys.stderr)
        return code
    finally:
        signal.signal(signal.SIGTERM, earlier)
    return 0


def _explain(error: BaseException) -> tuple[int, str]:
    match error:
        case SeqsureError():
            return error.exit_code, str(error)
        # An interrupt that arrives while numba hands back an array comes wrapped in a SystemError.
        case KeyboardInterrupt() | SystemError(__cause__=KeyboardInterrupt()):
            return INTERRUPTED, "interrupted; no results were changed"
        case MemoryError():
            return 1, "out of memory; free some, or use a larger machine"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            places = f"the output folder and in {tempfile.gettempdir()} (TMPDIR moves it)"
            return 1, f"the disk is full; make room in {places}"
        case OSError(strerror=str(reason)):
            return 1, f"{error.filename}: {reason.lower()}" if error.filename else reason
    fault = f"{type(error).__name__}: {error}"
    return 1, f"a fault in seqsure ({fault}); please report it, with the output of a run with SEQSURE_DEBUG=1"
