"""Reading and checking a made-up register, beside pandas only loading the same workbook.

python benchmarks/reading.py [PROJECTS]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gridfolio.madeup import make_register, write_register

PANDAS = "import sys, pandas; pandas.read_excel(sys.argv[1], engine='openpyxl')"
CHECK = "from gridfolio.cli import main; main()"


def seconds(code: str, *arguments: str | Path) -> tuple[float, float]:
    """The elapsed and CPU time of a whole process, start-up included."""
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-c", code, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu


if __name__ == "__main__":
    projects = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    for language in ("en", "zh"):
        with tempfile.TemporaryDirectory() as folder:
            made_up = make_register(projects, language)
            workbook, _ = write_register(made_up, Path(folder))
            ours, theirs = seconds(CHECK, "check", workbook), seconds(PANDAS, workbook)
        print(f"{language}, {projects:,} rows of {made_up.table.width} columns")
        for clock, check, load in zip(("elapsed", "CPU"), ours, theirs, strict=True):
            if load:
                print(f"  {clock}: gridfolio check {check:.1f} s, pandas {load:.1f} s, ratio {check / load:.2f}")
