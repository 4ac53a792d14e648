"""Accuracy and speed of ``gridfolio extract`` on made-up studies.

    python benchmarks/extraction.py [--studies 200] [--projects 40]

Speed compares whole processes on 100-page PDFs: the command, and a bare pass of PDFium over every page's text.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from documents.made_up_studies import made_up_document, made_up_projects, values_read

BARE_PASS = """
import pathlib, sys, pypdfium2
for file in pathlib.Path(sys.argv[1]).iterdir():
    document = pypdfium2.PdfDocument(file)
    for page in document:
        page.get_textpage().get_text_range()
        page.close()
    document.close()
"""
FORMS = {"study": ("pdf", "docx"), "review": ("pdf", "docx"), "estimate": ("pdf", "xlsx")}


def accuracy(projects: int) -> None:
    for language in ("zh", "en"):
        counts: Counter[str] = Counter()
        for number, project in enumerate(made_up_projects(projects, language, seed=7)):
            for kind, suffixes in FORMS.items():
                for suffix in suffixes:
                    random = Random(f"{number} {kind} {suffix}")
                    data, stated = made_up_document(project, language, kind, suffix, random, 10 * (kind == "study"))
                    values = values_read(f"document.{suffix}", data)
                    counts["blank"] += len(stated - values.keys())
                    counts.update("right" if same(project.answers[key], values[key]) else "wrong" for key in values)
        print(f"{language}: {counts['right']:,} values right, {counts['blank']} blank, {counts['wrong']} wrong")


def same(answer: str | float, value: str | float) -> bool:
    return math.isclose(answer, value) if isinstance(value, float) and not isinstance(answer, str) else answer == value


def speed(studies: int) -> None:
    originals = [
        made_up_document(project, language, "study", "pdf", Random(number), filler_pages=97)[0]
        for language in ("zh", "en")
        for number, project in enumerate(made_up_projects(2, language, seed=7))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "studies")
        folder.mkdir()
        for number in range(studies):
            (folder / f"{number}.pdf").write_bytes(originals[number % len(originals)])
        command = ["-c", "from gridfolio.cli import main; main()", "extract", str(folder), "--out", f"{scratch}/out"]
        bare = timed(["-c", BARE_PASS, str(folder)])
        print(f"{studies} PDFs; bare text pass: {bare[0]:.1f} s, {bare[1]:.1f} s of CPU")
        for name in ("extract", "extract again"):
            wall, cpu = timed(command)
            print(f"{name}: {wall:.1f} s ({wall / bare[0]:.2f}x), {cpu:.1f} s of CPU ({cpu / bare[1]:.2f}x)")


def timed(arguments: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU with its workers'."""
    before, start = os.times(), time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    wall, after = time.perf_counter() - start, os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200, help="PDFs to time")
    parser.add_argument("--projects", type=int, default=40, help="projects a language for accuracy, six documents each")
    options = parser.parse_args()
    if options.projects:
        accuracy(options.projects)
    if options.studies:
        speed(options.studies)
