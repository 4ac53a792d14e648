"""How soon the workbench answers, over HTTP, on made-up registers under five yearly budgets.

python benchmarks/workbench.py [PROJECTS ...]
"""

import json
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

from gridfolio.madeup import make_register, write_register
from gridfolio.workbench.server import Server

REPEATS = 5


class Browser:
    def __init__(self, server: Server) -> None:
        self.desk, self._opener = server.desk, build_opener(ProxyHandler({}))
        self._origin, self._token = server.url.split("/?")

    def send(self, method: str, path: str, body: bytes | None = None, **query: object) -> str:
        request = Request(f"{self._origin}{path}?{self._token}&{urlencode(query)}", body, method=method)
        with self._opener.open(request) as response:
            return response.read().decode()

    def get(self, path: str, **query: object) -> str:
        return self.send("GET", path, **query)

    def post(self, path: str, **fields: object) -> str:
        return self.send("POST", path, urlencode(fields, doseq=True).encode())

    def until(self, reached: Callable[[], object]) -> None:
        while not reached():
            assert not self.desk.problems, self.desk.problems
            time.sleep(0.02)

    def until_idle(self) -> None:
        self.until(lambda: not self.desk.task)

    def until_plan_shows(self) -> float:
        """Returns the value of the first plan that has the latest change."""
        self.get("/plan")
        order = self.desk.order()
        self.until(lambda: self.desk.plan and self.desk.plan.order == order)
        portfolio = self.desk.plan.result.portfolio
        assert portfolio.has_plan
        assert 'id="funded"' in self.get("/plan")
        return portfolio.value


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(what: str, seconds: list[float]) -> None:
    print(f"  {what:<44} median {statistics.median(seconds):6.2f} s   slowest {max(seconds):6.2f} s", flush=True)


def measure(browser: Browser, projects: int, folder: Path) -> None:
    made_up = make_register(projects, "zh")
    register, _ = write_register(made_up, folder)
    first_year, each_year = made_up.table["in_service"].dt.year().median() - 2, made_up.table["cost"].sum() / 8

    def set_budget(scale: float) -> None:
        years = [int(first_year) + year for year in range(5)]
        browser.post("/plan/budget", period="yearly", year=years, amount=[round(each_year * scale)] * 5)

    def load() -> None:
        browser.send("PUT", "/upload", register.read_bytes(), batch=(batch := uuid4()), name=register.name)
        browser.post("/register/files", role="register", batch=batch)
        browser.get("/register")
        browser.until_idle()

    def run() -> None:
        browser.post("/register/start")
        browser.until_idle()

    print(f"{projects:,} projects: read in {timed(load):.1f} s, linked and ranked in {timed(run):.1f} s")
    set_budget(1)
    browser.until_plan_shows()

    # Each change comes while the solver is still improving the plan before it.
    funded = browser.desk.plan.projects.filter(cause="worthwhile")["id"]
    changes = {
        "budget change to a valid plan on the page": lambda turn: set_budget(1 + 0.05 * (turn + 1)),
        "pin to a valid plan on the page": lambda turn: browser.post("/plan/pin", project=funded[turn], verdict="out"),
    }
    values = []
    for what, change in changes.items():
        seconds = []
        for turn in range(REPEATS):
            start = time.perf_counter()
            change(turn)
            values.append(browser.until_plan_shows())
            seconds.append(time.perf_counter() - start)
        report(what, seconds)
    report("project table, while solving", [timed(lambda: browser.get("/projects")) for _ in range(REPEATS)])
    browser.until_idle()
    result = browser.desk.plan.result
    gain, gap = result.portfolio.value / values[-1] - 1, result.portfolio.gap
    print(f"  stages run again: {', '.join(result.seconds)}; then improved by {gain:.2%}, to a gap of {gap:.2%}")
    measure_pages(browser)


def measure_pages(browser: Browser) -> None:
    def review(turn: int) -> None:
        link = browser.desk.plan.to_review.row(turn, named=True)
        subject = link["kind"], link["source_key"], link["target_key"]
        browser.post("/decide", changes=json.dumps([[subject, None, "confirmed"]]))
        browser.get("/review")

    pages: dict[str, Callable[[int], object]] = {
        "register page": lambda _: browser.get("/register"),
        "project table, sorted and paged": lambda turn: browser.get("/projects", sort="name", page=turn + 2),
        "project table, searched": lambda turn: browser.get("/projects", q=f"线路 {turn}"),
        "a project's page": lambda turn: browser.get("/project", key=turn + 1),
        "plan page": lambda _: browser.get("/plan"),
        **{
            f"{name} chart": lambda _, name=name: browser.get("/chart", name=name)
            for name in ("map", "network", "years", "region", "gantt")
        },
        **{
            f"{name} chart of a search": lambda turn, name=name: browser.get("/chart", name=name, q=f"线路 {turn}")
            for name in ("map", "network")
        },
        "a review, to the next pair": review,
    }
    for what, page in pages.items():
        report(what, [timed(lambda page=page, turn=turn: page(turn)) for turn in range(REPEATS)])


def main() -> None:
    for projects in map(int, sys.argv[1:] or (2000, 20_000)):
        with tempfile.TemporaryDirectory() as folder:
            server = Server(Path(folder, "workspace"))
            thread = threading.Thread(target=server.run)
            thread.start()
            try:
                measure(Browser(server), projects, Path(folder))
            finally:
                server.stop()
                thread.join()


if __name__ == "__main__":
    main()
