"""Timing a whole process, start-up included. Needs Linux or macOS."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

GRIDFOLIO = (sys.executable, "-m", "gridfolio")


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.megabytes:6.0f} MB"


def measure(*command, repeats=1):
    """The quickest of some runs, with its peak memory."""
    return min(_once([str(part) for part in command]) for _ in range(repeats))


def _once(command):
    # A child's peak memory starts from its parent's, so a fresh small process does the launching.
    done = subprocess.run([sys.executable, "-S", __file__, *command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
    print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    sys.exit(os.waitstatus_to_exitcode(status))
