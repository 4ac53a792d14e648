"""How long results take to save, how large they are, and how soon the report is drawn, on made-up registers.

python benchmarks/saving.py [clusters:10000] [plan:500] [plan:100000]

CPU seconds are summed over threads. The report is opened in Chromium, if that is on the PATH.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import gridfolio
from gridfolio.madeup import make_register


def result_of(job, projects):
    register = make_register(projects, "zh").table
    if job == "clusters":
        return gridfolio.find_clusters(register, settings={"preset": "paper", "mode": "cross"})
    return gridfolio.plan(register, dict.fromkeys((2027, 2028, 2029), round(0.15 * register["cost"].sum())))


def seconds_to_draw(report, chromium):
    """The processor time that the page's own thread takes until every chart is drawn."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        page.goto(report.as_uri(), timeout=0)
        page.wait_for_selector("body[data-drawn]", timeout=0)
        return next(
            one["value"] for one in devtools.send("Performance.getMetrics")["metrics"] if one["name"] == "ThreadTime"
        )


for case in sys.argv[1:] or ["clusters:10000", "plan:500", "plan:100000"]:
    job, projects = case.split(":")
    result = result_of(job, int(projects))
    with tempfile.TemporaryDirectory() as out:
        for turn in ("into an empty folder", "over earlier results"):
            wall, processor = time.perf_counter(), time.process_time()
            written = gridfolio.save(result, out)
            print(f"{case} {turn}: {time.perf_counter() - wall:.2f} s, {time.process_time() - processor:.2f} CPU s")
        print(*(f"  {path.name}: {path.stat().st_size / 1e6:.1f} MB" for path in written))
        if job == "plan" and (chromium := shutil.which("chromium")):
            print(f"  every chart drawn: {seconds_to_draw(Path(out, 'report.html'), chromium):.1f} CPU s", flush=True)
