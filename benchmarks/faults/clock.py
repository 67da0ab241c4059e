"""The `doorstep` program, with a time of day that is as many seconds ahead as a file says.

As when a clock is set, the monotonic clock does not move. This is not libfaketime because that
breaks Python 3.11's `time.sleep`, and leaves shared memory behind each process that is killed.
"""

import os
import sys
import threading
import time
from pathlib import Path


class Clock:
    command = (sys.executable, "-m", __name__)

    def __init__(self, file):
        self._file = file
        self.environment = {"CLOCK_FILE": str(file)}
        self.set_ahead(0)

    def set_ahead(self, seconds):
        draft = self._file.with_suffix(".draft")
        draft.write_text(str(seconds))
        draft.replace(self._file)


def follow(file):
    sys.modules["pytest"] = None  # or time_machine would spend a second on loading it
    import time_machine

    def keep_following(ahead):
        while True:
            time.sleep(0.1)
            if (wanted := float(file.read_text())) != ahead:
                clock.shift(wanted - ahead)
                ahead = wanted

    ahead = float(file.read_text())
    clock = time_machine.travel(time.time() + ahead).start()
    threading.Thread(target=keep_following, args=[ahead], daemon=True).start()


if __name__ == "__main__":
    follow(Path(os.environ["CLOCK_FILE"]))

    from doorstep.cli import main

    main()
