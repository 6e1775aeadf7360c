"""The audio host as the child of a server or of `atri host`."""

import gc
import os
import signal
import sys
import threading
from functools import partial

from audio_host.errors import REFUSED


def end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the server ends us in good order
    threading.Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(20_000)  # collecting during the imports would cost a quarter of their time
    from audio_host.dialling import dial

    dial(
        sys.argv[1],
        os.environ["ATRI_HOST_TOKEN"],
        partial(print, flush=True) if "--talk" in sys.argv else lambda text: None,
    )
    os._exit(REFUSED)
