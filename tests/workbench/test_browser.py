"""A planner's whole job in headless Chromium."""

import shutil

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from gridfolio.cli.serve import open_privately

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 60_000
MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")


@pytest.fixture
def browser(server):
    """A browser context. Any console error, dialog or request to another host fails the test."""
    faults, origin = [], server.url.partition("?")[0]
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_context(locale="en-GB")
        context.set_default_timeout(PATIENCE)
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        own = (origin, f"blob:{origin}", "file:")
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        yield context
        context.browser.close()
    assert faults == []


def test_from_upload_to_review_to_a_new_budget_to_download(browser, server, made_up, tmp_path, monkeypatch):
    made_up.with_columns(pl.col("name") + MARKUP, pl.col("category") + MARKUP).write_csv(file := tmp_path / "项目.csv")
    total, page = made_up["cost"].sum(), browser.new_page()
    monkeypatch.setattr("webbrowser.open", lambda address: page.goto(address, wait_until="commit"))
    open_privately(server.url, tmp_path)
    page.wait_for_url("**/register?*")

    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.locator(".tiles")).to_contain_text(f"Projects{len(made_up)}")
    page.get_by_role("button", name="Run").click()
    page.get_by_label("Budget", exact=True).fill(f"{total:.0f}")
    page.keyboard.press("Enter")
    expect(page.locator("#spend")).to_be_visible()

    page.get_by_role("link", name="Review links").click()
    expect(page.locator("#source")).to_contain_text(MARKUP)
    for key, reviewed, said in (("a", 1, "Accepted"), ("r", 2, "Rejected"), ("u", 1, "Undone")):
        page.keyboard.press(key)
        expect(page.locator("#toast")).to_contain_text(said)
        expect(page.locator("#tally")).to_contain_text(f"{reviewed} reviewed")

    page.get_by_role("link", name="Plan", exact=True).click()
    expect(page.locator("#outcome")).not_to_have_class("stack stale")
    page.get_by_label("Budget", exact=True).fill(budget := f"{0.7 * total:.0f}")
    page.get_by_role("button", name="Apply").first.click()
    expect(page.locator("#changed .out a").first).to_be_visible()
    expect(page.locator("#chart-category .ytick").first).to_contain_text("<img")
    expect(page.locator("#status")).to_be_empty()
    funded = int(page.locator("#funded b").inner_text())
    with page.expect_download() as download:
        page.get_by_role("link", name="Workbook").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    cells = [cell for sheet in openpyxl.load_workbook(saved, data_only=True) for row in sheet.values for cell in row]
    assert float(budget) in cells
    assert "confirmed" in cells
    assert funded == server.desk.plan.projects["selected"].sum() < len(made_up)

    page.get_by_role("link", name="Projects", exact=True).click()
    expect(page.locator("#chart-network .point").first).to_be_visible()
    box = page.locator("#chart-network").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 20, steps=4)
    page.mouse.up()
    page.get_by_role("link", name="Picked in a chart").wait_for()
    (picked,) = server.desk.picks.values()
    assert 0 < len(picked) < len(made_up)
    expect(page.locator(".summary h2")).to_contain_text(f"{len(picked)} of {len(made_up)}")
    page.get_by_role("link", name="Picked in a chart").click()
    page.get_by_label("Search").fill(made_up["id"][0])
    expect(page.locator("#projects td.name")).to_have_count(1)
    page.locator("#projects td.name a").click()
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_text("各项指标得分")).to_be_visible()
