"""Publishers' files, unedited, against the counts and totals that they state."""

import pytest


@pytest.mark.parametrize(
    ("file", "sheet", "count", "total"),
    [
        ("miso-mtep20.xlsx", None, 515, None),
        ("miso-mtep21.xlsx", None, 335, None),
        ("miso-mtep22.xlsx", None, 382, None),
        ("miso-mtep23.xlsx", None, 572, 8_978_923_770.69),
        ("pjm-baseline.xlsx", None, 992, 19_052.42),
        ("pjm-queue.xlsx", "Data", 9194, None),
        ("caiso-queue.xlsx", None, 2278, None),
        ("tyndp-2010.xls", None, 495, None),
        ("tyndp-2014.xlsx", "Investments", 371, None),
        ("tyndp-2020.xlsx", "Trans.Investments", 321, 135_013.193),
        ("tyndp-2020.xlsx", "Trans.Projects", 154, None),
        ("tyndp-2020-coordinates.csv", None, 317, None),
        ("aemo-v6.0-rez-nsw.csv", None, 29, None),
        ("aemo-v7.8-cnsw-snw.csv", None, 10, None),
        ("nimo-distribution.csv", None, 237, None),
        ("zh-220kv-form.xls", None, 10, 15_000),
    ],
)
def test_counts_and_totals(real_data, read, file, sheet, count, total):
    register = read(real_data / "registers" / file, sheets=[sheet] if sheet else [])
    assert len(register.projects) == count
    assert total is None or register.total_cost == pytest.approx(total, rel=1e-9)


def test_history(real_data, read):
    statuses = read(real_data / "registers" / "eia-411-2016.xls").projects["status"].to_list()
    assert [len(statuses), *map(statuses.count, ("built", "cancelled", "stalled"))] == [2343, 410, 69, 427]


def test_a_blank_form_has_no_projects(real_data, refusal):
    (problem,) = refusal(real_data / "registers" / "zh-project-library-blank.xlsx")
    assert "no projects" in problem.message.en
