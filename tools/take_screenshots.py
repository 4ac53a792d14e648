"""Picture every page of the workbench, and the report, on the made-up demo. Needs `chromium` on PATH.

python tools/take_screenshots.py            # the pictures of the docs
python tools/take_screenshots.py FOLDER     # all pages in both languages, to look through
"""

import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from gridfolio.text import Language
from gridfolio.workbench.server import Server

IMAGES = Path(__file__).parents[1] / "docs" / "images"
IN_THE_DOCS = {
    "plan-en": "workbench",
    "plan-zh": "workbench-zh",
    "projects-en": "workbench-projects",
    "review-en": "workbench-review",
    "report-en": "report",
}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def tour(page: Page, server: Server, language: Language) -> Iterator[str]:
    """Goes from page to page, and names each once it has settled."""
    origin, token = server.url.split("/?")

    def visit(path: str, query: str = "") -> None:
        page.goto(f"{origin}/{path}?{token}&{query}")

    def settle() -> None:
        expect(page.locator("#status")).to_be_empty(timeout=60_000)

    page.goto(server.url)
    yield "welcome"
    page.locator("[action*='/register/demo'] button").click()
    page.locator("#spend").wait_for()
    settle()
    page.request.post(f"{origin}/scenarios/save?{token}", form={"name": "2027"}, headers={"Accept-Language": language})
    page.locator("[name=budget]").fill(f"{0.9 * server.desk.plan.result.portfolio.budget:.0f}")
    page.keyboard.press("Enter")
    page.locator("#changed .out a").first.wait_for()
    settle()
    yield "plan"
    for path, query in (("register", ""), ("projects", "cluster=3"), ("project", "key=7"), ("review", "")):
        visit(path, query)
        yield path
    page.keyboard.press("a")
    page.locator("#toast").wait_for()
    for path, query in (("scenarios", ""), ("scenarios/comparison", "first=1&second=0"), ("decisions", "")):
        visit(path, query)
        settle()
        yield path.rpartition("/")[2]
    page.goto((server.desk.workspace.scenarios.get(1).folder / "report.html").as_uri())
    yield "report"


def pictures(language: Language, whole: bool) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as workspace, sync_playwright() as playwright:
        server = Server(Path(workspace))
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
            page = browser.new_page(locale=language, viewport={"width": 1280, "height": 800})
            taken = {}
            for name in tour(page, server, language):
                page.wait_for_timeout(1500)
                taken[f"{name}-{language}"] = page.screenshot(full_page=whole)
            return taken
        finally:
            server.stop()
            thread.join()


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else None
    for name, picture in (pictures("en", bool(folder)) | pictures("zh", bool(folder))).items():
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{name}.png").write_bytes(picture)
        elif name in IN_THE_DOCS:
            (IMAGES / f"{IN_THE_DOCS[name]}.png").write_bytes(picture)
