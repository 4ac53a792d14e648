"""Reading and checking a made-up register, beside pandas only loading the same workbook.

python benchmarks/reading.py [PROJECTS]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gridfolio.madeup import make_register, write_register

PANDAS = "import sys, pandas; pandas.read_excel(sys.argv[1], engine='openpyxl')"
CHECK = "from gridfolio.cli import main; main()"


def seconds(code: str, *arguments: str | Path) -> float:
    """A whole process, start-up included."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", code, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    projects = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    for language in ("en", "zh"):
        with tempfile.TemporaryDirectory() as folder:
            made_up = make_register(projects, language)
            workbook, _ = write_register(made_up, Path(folder))
            ours, theirs = seconds(CHECK, "check", workbook), seconds(PANDAS, workbook)
        print(
            f"{language}, {projects:,} rows of {made_up.table.width} columns: "
            f"gridfolio check {ours:.1f} s, pandas.read_excel {theirs:.1f} s, ratio {ours / theirs:.2f}"
        )
