import subprocess
import sys
from functools import cache

import polars as pl
import pytest

from gridfolio.links import find_linkages
from gridfolio.links.candidates import PAIRS_PER_PROJECT, candidate_pairs
from gridfolio.links.profiles import Profiles
from gridfolio.madeup import make_register
from gridfolio.register import read_register
from gridfolio.settings.links import LinkSettings

NAMES = {
    "build": "青枫220千伏输变电工程",
    "outlet": "青枫220千伏变电站110千伏配套工程",
    "first": "白鹭湾风电场220千伏送出工程",
    "second": "白鹭湾风电场二期220千伏送出工程",
    "entry": "河北保定雁塘110kV输变电工程",
    "again": "保定雁塘110千伏送变电工程",
    "whole": "松岭220千伏输变电工程",
    "station": "松岭220千伏变电站新建工程",
    "loop": "柳湾-桐坪π入松岭220千伏线路工程",
    "relay1": "梅岗220千伏变电站保护改造工程",
    "relay2": "梅岗220千伏变电站保护改造工程",
    "bay1": "荷塘110kV变电站110kV间隔扩建工程",
    "bay2": "芦洲110kV变电站110kV间隔扩建工程",
    "town1": "保定涞水新城110kV输变电工程",
    "town2": "保定定兴新城110kV输变电工程",
}
TABLE = pl.DataFrame({"id": NAMES.keys(), "name": NAMES.values()})


def links_of(table, known=None, **settings):
    known = known and pl.DataFrame(known, ["source", "target", "kind", "status"], orient="row")
    return find_linkages(read_register(table), known, LinkSettings(**settings)).links


def applied(links):
    return set(links.filter(status="applied").select("source", "kind", "target").rows())


@cache
def plain():
    return links_of(TABLE)


def test_names_alone_give_all_three_kinds_and_nothing_else():
    assert applied(plain()) == {
        ("build", "coexists", "outlet"),
        ("first", "precedes", "second"),
        ("again", "excludes", "entry"),
        ("station", "excludes", "whole"),
        ("loop", "excludes", "whole"),
        ("loop", "coexists", "station"),
    }


def test_every_link_has_evidence_in_both_languages():
    outlet = plain().filter(source="build", target="outlet", kind="coexists").row(0, named=True)
    assert "both name 青枫" in outlet["evidence"]
    assert "the 110 kV outlet of a 220 kV build" in outlet["evidence"]
    assert plain()["evidence_zh"].str.contains(r"\p{Han}").all()
    assert plain()["probability"].is_between(0.02, 1, closed="left").all()


def test_row_order_changes_nothing():
    assert links_of(TABLE.reverse()).equals(plain())


def test_the_users_word_beats_inference():
    links = links_of(TABLE, [("entry", "again", "excludes", "rejected"), ("first", "second", "coexists", "declared")])
    assert links.filter(source="again", target="entry", kind="excludes")["status"].to_list() == ["rejected"]
    assert links.filter(source="first", target="second").select("kind", "status").rows() == [("coexists", "declared")]


def test_nothing_is_applied_from_a_probability_of_one():
    assert not applied(links_of(TABLE, apply_from=1))


def test_a_cancelled_project_binds_no_other():
    table = TABLE.with_columns(status=pl.when(pl.col("id").is_in(["first", "build"])).then(pl.lit("cancelled")))
    assert not {source for source, _, _ in applied(links_of(table))} & {"first", "build"}


def test_works_under_different_parents_are_neither_duplicates_nor_partners():
    assert {kind for _, kind, _ in applied(links_of(TABLE.with_columns(parent="id" + pl.col("id"))))} <= {
        "excludes",
        "precedes",
    }
    assert ("again", "excludes", "entry") not in applied(links_of(TABLE.with_columns(parent="id" + pl.col("id"))))


def pair_among_others(names, costs):
    pair = pl.DataFrame({"id": ["a", "b"], "name": names, "cost": costs}, schema_overrides={"cost": pl.Float64})
    links = links_of(pl.concat([TABLE, pair], how="diagonal"))
    return {kind for source, kind, target in applied(links) if (source, target) == ("a", "b")}


@pytest.mark.parametrize("costs", [(None, None), (1000, 1100)])
@pytest.mark.parametrize(
    "names",
    [
        ("青峰-白沙500千伏线路工程（湖南段）", "青峰-白沙500千伏线路工程（湖北段）"),
        ("沙坝220千伏变电站110千伏送出工程（南侧）", "沙坝220千伏变电站110千伏送出工程（北侧）"),
        ("云台风电场110千伏送出工程", "云台光伏电站110千伏送出工程"),
        ("Cedar - Dunmore 345 kV new line (Iowa portion)", "Cedar - Dunmore 345 kV new line (Ohio portion)"),
    ],
)
def test_portions_and_sister_works_are_no_duplicates(names, costs):
    assert "excludes" not in pair_among_others(names, costs)


@pytest.mark.parametrize(
    "names",
    [
        ("泸州江阳石滩110kV输变电工程", "江阳石滩110千伏送变电工程"),
        ("青白高铁山西长治石营牵引站220千伏外部供电工程", "青白高铁长治石营牵引站220千伏外部供电工程"),
    ],
)
def test_a_duplicate_is_found_though_its_estimate_was_revised(names):
    assert pair_among_others(names, (6000, 10_000)) == {"excludes"}


@pytest.mark.parametrize(("costs", "kinds"), [((880, 900), {"excludes"}), ((880, 1500), set())])
def test_upkeep_is_a_duplicate_only_at_nearly_one_cost(costs, kinds):
    table = make_register(200, "zh").table
    twice = table.filter(pl.col("name").str.contains("增容改造|主变扩建"), status="candidate").head(1)
    copies = [twice.with_columns(id=pl.lit(id), cost=float(cost)) for id, cost in zip("ab", costs, strict=True)]
    links = links_of(pl.concat([table.join(twice, "id", "anti"), *copies]))
    assert {kind for source, kind, target in applied(links) if (source, target) == ("a", "b")} == kinds


def test_phases_of_one_feeder_only():
    names = ["Alderby 55 Conversion Phase 1", "Alderby 55 Conversion Phase 2", "Alderby 56 Conversion"]
    assert applied(links_of(pl.DataFrame({"id": ["a", "b", "c"], "name": names}))) == {("a", "precedes", "b")}


@pytest.mark.parametrize("names", [["One"], ["One", "Two"], ["???", "!!!"]])
def test_tiny_registers(names):
    assert not applied(links_of(pl.DataFrame({"name": names})))


@pytest.mark.parametrize("language", ["zh", "en"])
def test_applied_links_are_right_on_a_made_up_register(language):
    made_up = make_register(400, language, seed=0)
    found = applied(links_of(made_up.table.drop("parent", "requires")))
    true = set(made_up.links.select("source", "kind", "target").rows())
    right = found & (true | {(target, kind, source) for source, kind, target in true if kind != "precedes"})
    assert len(right) >= 0.9 * len(found)
    assert {kind for _, kind, _ in right} == {"coexists", "precedes", "excludes"}


def test_candidates_stay_linear_when_everything_is_shared():
    rows = 3000
    table = pl.select(id=pl.int_range(rows).cast(pl.String)).with_columns(
        name="Alderby feeder " + pl.col("id"),
        from_station=pl.lit("Alderby"),
        owner=pl.lit("One"),
        in_service=pl.date(2030, 1, 1),
    )
    pairs = candidate_pairs(Profiles.of(read_register(table)))
    assert rows <= len(pairs.first) <= PAIRS_PER_PROJECT[1] * rows


def test_inference_does_not_import_jax():
    code = "import sys, gridfolio.links.inference; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_real_chinese_link_cases(real_data):
    names = pl.read_csv(real_data / "zh" / "names.csv").drop("parent").unique("name").with_columns(id="name")
    found = applied(links_of(names))
    found |= {(target, kind, source) for source, kind, target in found if kind != "precedes"}
    cases = pl.read_csv(real_data / "zh" / "link-cases.csv").select("source", "kind", "target").rows()
    unlinked = [(source, target) for source, kind, target in cases if kind == "none"]
    assert not set(unlinked) & {(source, target) for source, _, target in found}
    assert len(unlinked) + len(found & set(cases)) >= 0.9 * len(cases)
