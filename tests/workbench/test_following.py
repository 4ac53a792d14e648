"""Which project of next quarter's register is which of this one."""

import random

import polars as pl
import pytest

from gridfolio.madeup import make_register
from gridfolio.register import read_register
from gridfolio.workbench.store.roster import Roster

STEADY = [{"id": f"S{number}", "name": f"Depot {number} roof", "cost": 1.0} for number in range(3)]


def followed(*quarters):
    """The last quarter's id for each id of the first, where one is found."""
    rosters, stored = [], None
    for rows in quarters:
        table = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows + STEADY)
        rosters.append(Roster.following(stored, read_register(table)))
        stored = rosters[-1].stored()
        assert rosters[-1].projects["key"].is_unique().all()
    pairs = rosters[0].keys.join(rosters[-1].keys, on="key").select("id", "id_right")
    return {old: new for old, new in pairs.rows() if not old.startswith("S")}


def row(id, name, cost=5.0, **more):
    return {"id": id, "name": name, "cost": cost, **more}


ALDER, BIRCH = "Alder 138 kV breaker replacement", "Birch 138 kV breaker replacement"
PROTECTION = "青禾220千伏变电站保护改造工程"
CASES = {
    "ids swapped": ([row("1", ALDER), row("2", BIRCH)], [row("2", ALDER), row("1", BIRCH)], {"1": "2", "2": "1"}),
    "id reused by a look-alike": ([row("1", ALDER)], [row("1", BIRCH)], {}),
    "id reused by the next phase": ([row("1", "Alder rebuild phase 1")], [row("1", "Alder rebuild phase 2")], {}),
    "id reused by a second phase": ([row("1", "青禾输变电工程")], [row("1", "青禾输变电二期工程")], {}),
    "id reused by another feeder": ([row("1", "Feeder A upgrade")], [row("1", "Feeder B upgrade")], {}),
    "renumbered and repriced": ([row("1", ALDER)], [row("9", ALDER, 7.0)], {"1": "9"}),
    "case, width and spaces": ([row("1", ALDER)], [row("9", "ALDER  １３８kV Breaker Replacement")], {"1": "9"}),
    "a longer name under the same id": ([row("1", ALDER)], [row("1", f"{ALDER} (revised)", 6.0)], {"1": "1"}),
    "a new name and id for the same work": (
        [row("1", "Billing system", description="Replace the meter-to-cash software")],
        [row("9", "Customer platform", description="Replace the meter-to-cash software")],
        {"1": "9"},
    ),
    "a common name at another owner": (
        [row("1", "Spare transformer", owner="North Grid")],
        [row("9", "Spare transformer", 8.0, owner="South Grid")],
        {},
    ),
    "a common name and a reused id at another owner": (
        [row("1", "Spare transformer", owner="North Grid")],
        [row("1", "Spare transformer", 8.0, owner="South Grid")],
        {},
    ),
    "namesakes under two parents": (
        [row("1", PROTECTION, parent="甲工程"), row("2", PROTECTION, parent="乙工程")],
        [row("1", PROTECTION, 6.0, parent="乙工程"), row("2", PROTECTION, 6.0, parent="甲工程")],
        {"1": "2", "2": "1"},
    ),
    "one namesake leaves and the other takes its id": (
        [row("1", ALDER, 5.0), row("2", ALDER, 6.0)],
        [row("1", ALDER, 6.0)],
        {"2": "1"},
    ),
    "one namesake leaves, and the other takes its id and a new cost": (
        [row("1", ALDER, 5.0), row("2", ALDER, 6.0)],
        [row("1", ALDER, 6.5)],
        {},
    ),
    "repriced namesakes where ids are steady": (
        [row("1", ALDER, 5.0), row("2", ALDER, 6.0)],
        [row("1", ALDER, 7.0), row("2", ALDER, 8.0)],
        {"1": "1", "2": "2"},
    ),
    "repriced namesakes where ids are not": (
        [row("1", ALDER, 5.0), row("2", ALDER, 6.0), row("3", BIRCH)],
        [row("1", ALDER, 7.0), row("2", ALDER, 8.0), row("4", BIRCH)],
        {"3": "4"},
    ),
    "identical rows, unchanged": ([row("1", ALDER), row("2", ALDER)],) * 2 + ({"1": "1", "2": "2"},),
}


@pytest.mark.parametrize(("earlier", "later", "expected"), CASES.values(), ids=CASES)
def test_a_project_is_followed_only_where_it_is_sure(earlier, later, expected):
    assert followed(earlier, later) == expected


def test_a_project_that_comes_back_is_known_again():
    assert followed([row("1", ALDER)], [row("1", BIRCH)], [row("7", ALDER)]) == {"1": "7"}


def test_small_changes_do_not_add_up_to_a_lost_project():
    longer = f"{ALDER} and relays"
    assert followed([row("1", ALDER)], [row("1", longer)], [row("8", longer, 9.0)]) == {"1": "8"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_renumbered_quarter_gives_no_wrong_match_and_few_misses(language):
    whole = make_register(900, language, seed=1).table.drop("parent", "requires")
    draw = random.Random(0)
    earlier, later = (whole[sorted(draw.sample(range(len(whole)), 800))] for _ in range(2))
    new_ids = draw.sample(earlier["id"].to_list(), len(later))
    truth = {old: new for old, new in zip(later["id"], new_ids, strict=True) if old in earlier["id"]}
    factors = pl.Series([draw.choice([1, 1.07]) for _ in new_ids], dtype=pl.Float64)
    found = followed(earlier, later.with_columns(pl.col("cost") * factors, id=pl.Series(new_ids)))
    assert found.items() <= truth.items()
    assert len(found) >= 0.98 * len(truth)
