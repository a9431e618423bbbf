"""Let a process clean up when it is told to stop."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def exit_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, so that clean-up code runs."""
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP") if is_main else ():
            number = getattr(signal, name, None)
            # Under `nohup`, SIGHUP is ignored and must stay so.
            if number and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield
