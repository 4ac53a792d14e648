"""Accuracy and speed of ``gridfolio extract`` on made-up studies.

    python benchmarks/extraction.py [--studies 200] [--projects 40]

Speed compares whole processes on 100-page PDFs: the command, and a bare pass of PDFium over every page's text.
"""

import argparse
import math
import os
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from distributed import LocalCluster
from processes import GRIDFOLIO, measure

from gridfolio import extract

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


def speed(studies: int, language: str) -> None:
    originals = [
        made_up_document(project, language, "study", "pdf", Random(number), filler_pages=97)[0]
        for number, project in enumerate(made_up_projects(3, language, seed=7))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "studies")
        folder.mkdir()
        for number in range(studies):
            (folder / f"{number}.pdf").write_bytes(originals[number % len(originals)])
        bare, bare_cpu = timed(sys.executable, "-c", BARE_PASS, folder)
        print(f"{language}: {studies} PDFs, bare text pass {bare:.1f} s, {bare_cpu:.1f} s of CPU")
        for name in ("extract", "extract again"):
            wall, cpu = timed(*GRIDFOLIO, "extract", folder, "--out", Path(scratch, "out"))
            print(f"    {name}: {wall:.1f} s ({wall / bare:.2f}x), {cpu:.1f} s of CPU ({cpu / bare_cpu:.2f}x)")


def on_dask() -> None:
    """The same values from two worker processes, one of which is killed after the third document."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "studies")
        folder.mkdir()
        for number, project in enumerate(made_up_projects(24, "en", seed=7)):
            data, _ = made_up_document(project, "en", "study", "pdf", Random(number), filler_pages=30)
            (folder / f"{number}.pdf").write_bytes(data)
        local = extract(folder, Path(scratch, "local"))
        loopback = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **loopback) as cluster:

            def kill_a_worker(step: str) -> None:
                if step.startswith("Read 3 of"):
                    os.kill(cluster.workers[0].pid, signal.SIGKILL)

            remote = extract(folder, Path(scratch, "dask"), scheduler=cluster.scheduler_address, progress=kill_a_worker)
        print(f"Dask with a worker killed: {len(remote.entries)} values, the same: {remote.entries == local.entries}")


def timed(*command: str | Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU with its workers'."""
    before = os.times()
    seconds, after = measure(*command).seconds, os.times()
    return seconds, after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200, help="PDFs to time")
    parser.add_argument("--projects", type=int, default=40, help="projects a language for accuracy, six documents each")
    options = parser.parse_args()
    if options.projects:
        accuracy(options.projects)
        on_dask()
    if options.studies:
        speed(options.studies, "en")
        # PDFium is ten times slower on these, whose font is not embedded.
        speed(max(1, options.studies // 10), "zh")
