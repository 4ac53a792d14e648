import shutil

import polars as pl
import pytest

import gridfolio
from gridfolio.madeup import make_register

QUICK = {"links": {"infer": False}, "scoring": {"learn": False}}


@pytest.fixture(scope="session")
def small_register():
    """Made-up projects whose links and sums can be worked out on paper."""
    return pl.DataFrame(
        [
            ("A", "Alder substation", 50, "North Grid", 220, "candidate", None, 2, "Load growth", "Kim's"),
            ("B", "Alder outlet line", 30, "North Grid", 110, "candidate", None, 1, "Load growth", None),
            ("C", "Birch rebuild", 20, "North Grid", 110, "committed", 5, 1, "Safety", None),
            ("D", "Cedar option 1", 40, "South Grid", 110, "candidate", None, 1, "Safety", None),
            ("E", "Cedar option 2", 25, "South Grid", 110, "candidate", None, 1, "Other", "late"),
            ("F", "Dogwood phase 2", 10, None, None, "candidate", None, 1, "Other", None),
            ("G", "Elm relay", None, "South Grid", 35, "candidate", None, 1, "Other", None),
            ("H", "Fir line", 90, "South Grid", 220, "built", None, 1, "Other", None),
        ],
        [
            "id",
            "name",
            "Cost ($M)",
            "owner",
            "voltage_kv",
            "status",
            "spent_to_date",
            "duration_years",
            "driver",
            "Rank",
        ],
        orient="row",
    )


@pytest.fixture(scope="session")
def small_links():
    rows = [("A", "B", "coexists"), ("D", "E", "excludes"), ("C", "F", "precedes")]
    return pl.DataFrame(rows, ["source", "target", "kind"], orient="row")


@pytest.fixture(scope="session")
def plan_of():
    def plan(register, budget=None, language=None, links=None, **portfolio):
        portfolio = {"frontier": (), "robustness_runs": 0, "gap": 0} | portfolio
        settings = QUICK | {"language": language, "portfolio": portfolio}
        return gridfolio.plan(register, budget, settings=settings, **({} if links is None else {"links": links}))

    return plan


@pytest.fixture(scope="session")
def small(plan_of, small_register, small_links):
    return plan_of(small_register, {2027: 80, 2028: 70}, links=small_links)


@pytest.fixture(scope="session")
def _saved(small, tmp_path_factory):
    return gridfolio.save(small, tmp_path_factory.mktemp("saved") / "规划 2027")[0].parent


@pytest.fixture
def out(_saved, tmp_path):
    """A folder that holds the small plan."""
    return shutil.copytree(_saved, tmp_path / _saved.name)


@pytest.fixture(scope="session")
def made_up():
    """A full result in Chinese, with history, places, a frontier and robustness."""
    table = make_register(220, "zh").table
    budget = round(0.15 * table["cost"].sum())
    portfolio = {"frontier": (0.8, 1.1), "robustness_runs": 3, "gap": 0.02}
    settings = {"links": {"infer": False}, "portfolio": portfolio}
    return gridfolio.plan(table, dict.fromkeys((2027, 2028, 2029), budget), settings=settings)


@pytest.fixture(scope="session")
def read_sheet():
    """A sheet's rows by header, as openpyxl reads them."""
    import openpyxl

    def read(path, name, header_row=1):
        header, *rows = openpyxl.load_workbook(path)[name].iter_rows(min_row=header_row, values_only=True)
        return [dict(zip(header, row, strict=True)) for row in rows]

    return read
