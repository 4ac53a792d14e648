import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from gridfolio.cli import app
from gridfolio.errors import InputError
from gridfolio.links import declared_linkages, find_linkages, load_model
from gridfolio.links.model import shipped_model
from gridfolio.links.passes import Reading
from gridfolio.links.profiles import Profiles
from gridfolio.links.rgcn import RELATIONS
from gridfolio.links.teaching import Labels, excerpt, lessons
from gridfolio.links.training import train
from gridfolio.madeup import make_register
from gridfolio.register import read_register
from gridfolio.settings.links import LinkSettings


def test_held_out_pairs_and_their_reverses_reach_neither_messages_nor_negatives():
    made_up = make_register(200, "en")
    register = read_register(made_up.table.drop("parent", "requires"))
    reading = Reading.of(Profiles.of(register))
    ids = reading.profiles.table["id"]
    labels = Labels.of(declared_linkages(register, made_up.links), ids)
    held = labels.held_out_projects(len(ids), np.random.default_rng(0))
    hidden = labels.among(held).links.select("i", "j").rows()
    hidden = {*hidden, *((j, i) for i, j in hidden)}
    assert hidden

    taught = lessons(shipped_model(), reading, labels, held, np.random.default_rng(0))
    blind = lessons(shipped_model(), reading, labels.among(~held), held, np.random.default_rng(0))
    messages, drawable = set(), set()
    for lesson, blind_lesson in zip(taught, blind, strict=True):
        rows, senders = lesson.graph.neighbourhoods.nonzero()
        receivers, relations = np.divmod(rows, len(RELATIONS))
        of_links = relations < RELATIONS.index("same_station")
        messages |= set(zip(receivers[of_links].tolist(), senders[of_links].tolist(), strict=True))
        drawable |= set(
            zip(*(ends.tolist() for ends in lesson.graph.described.pairs.where(lesson.attention > 0)), strict=True)
        )
        # Nor do they steer which negatives are drawn.
        np.testing.assert_array_equal(lesson.attention, blind_lesson.attention)
        np.testing.assert_array_equal(lesson.targets, blind_lesson.targets)
    assert messages and drawable
    assert not hidden & (messages | drawable)


def test_training_learns_a_convention_that_the_shipped_model_lacks(tmp_path):
    """This user replaces a station's relays before it gets a transformer, and has declared most such links."""
    stations = [
        first + last
        for first in ("Alder", "Birch", "Cedar", "Dun", "Elm", "Fern")
        for last in ("by", "ford", "ton", "wick", "mere")
    ]
    rows = [
        (f"{station} {work}", f"{name} at {station} substation", cost)
        for station in stations
        for work, name, cost in (("relays", "Replace relays", 1.0), ("transformer", "Add a transformer", 9.0))
    ]
    pl.DataFrame(rows, ["id", "name", "cost"], orient="row").write_csv(tmp_path / "register.csv")
    links = pl.DataFrame(
        [(f"{station} relays", f"{station} transformer", "precedes") for station in stations],
        ["source", "target", "kind"],
        orient="row",
    )
    links.head(26).write_csv(tmp_path / "links.csv")

    result = CliRunner().invoke(
        app, ["train", str(tmp_path / "register.csv"), "--links", str(tmp_path / "links.csv"), "--out", str(tmp_path)]
    )
    assert result.exit_code == 0, result.output
    assert "precedes, 8 held-out links, shipped model: precision -, recall 0%" in result.output
    assert "precedes, 8 held-out links, adapted model" in result.output

    model = load_model(tmp_path / "link-model.npz")
    found = find_linkages(read_register(tmp_path / "register.csv"), None, LinkSettings(), model).links
    likely = found.filter(pl.col("probability") > 0.5).select("source", "target", "kind")
    assert set(likely.rows()) == set(links.rows())


def test_links_that_were_not_reviewed_are_not_taken_for_wrong():
    made_up = make_register(300, "en")
    register = read_register(made_up.table.drop("parent", "requires"))
    reviews = (
        made_up.links.filter(kind="coexists").sort(pl.all()).gather_every(3).with_columns(status=pl.lit("confirmed"))
    )
    trained = train(register, reviews)
    assert trained.held_out["precision"].to_list() == [1, 1]

    def applied(model):
        return len(find_linkages(register, None, LinkSettings(), model).links.filter(status="applied"))

    assert applied(trained.model) >= applied(shipped_model())


def test_too_few_links_are_refused():
    register = read_register(pl.DataFrame({"name": ["A", "B"], "requires": [None, "A"]}))
    with pytest.raises(InputError, match="at least 10 declared or reviewed links, and there are 1"):
        train(register, None)


def test_an_excerpt_keeps_reviews_and_the_owner_with_most_links():
    table = {
        "id": list("ABCDEFGH"),
        "name": list("abcdefgh"),
        "owner": list("XXXXYYYZ"),
        "parent": [None] * 4 + ["P", "P", None, None],
    }
    register = read_register(pl.DataFrame(table))
    known = pl.DataFrame({"source": ["A"], "target": ["B"], "kind": ["excludes"], "status": ["rejected"]})
    part, declared = excerpt(register, declared_linkages(register, known), 5)
    assert sorted(part.projects["id"]) == list("ABEFG")
    assert len(declared.links) == 2
