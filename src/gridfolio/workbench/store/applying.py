"""A workspace's reviews and pins as the pipeline's inputs, for the workbench and the commands alike."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from gridfolio.errors import Problem
from gridfolio.inputs import Inputs
from gridfolio.register import Register
from gridfolio.register.review import KINDS, MARKS
from gridfolio.report.links import OPEN
from gridfolio.settings import Settings
from gridfolio.text import Text
from gridfolio.workbench.store.scenarios import Scenario
from gridfolio.workbench.store.workspace import Workspace

VERDICTS = {
    "confirmed": Text("Accepted", "已确认"),
    "rejected": Text("Rejected", "已否决"),
    "in": Text("Pinned in", "指定入选"),
    "out": Text("Pinned out", "指定不入选"),
}
IS_PIN = pl.col("kind") == "pin"


def reviews_in(decisions: pl.DataFrame) -> pl.DataFrame:
    """The reviews among ``Roster.described`` decisions whose projects match, as known links."""
    reviews = decisions.filter("match", ~IS_PIN)
    return reviews.select(source="source_id", target="target_id", kind="kind", status="verdict").sort(pl.all())


def with_reviews(inputs: Inputs, reviews: pl.DataFrame) -> Inputs:
    """A review beats what a links file says of the same pair."""
    if reviews.is_empty():
        return inputs
    return replace(inputs, known_links=reviews).with_earlier_links(inputs.known_links)


def with_pins(settings: Settings, decisions: pl.DataFrame, register: Register) -> Settings:
    """The pins among the decisions, but for projects that the settings pin, or that are now built or cancelled."""
    given = settings.portfolio
    typed = [*given.pin_in, *given.pin_out]
    left_alone = register.projects.filter(~OPEN | pl.any_horizontal(pl.col("id", "name").is_in(typed)))
    pins = decisions.filter("match", IS_PIN).join(left_alone, left_on="source_id", right_on="id", how="anti")
    pin_in, pin_out = (pins.filter(verdict=verdict)["source_id"].sort() for verdict in ("in", "out"))
    return settings.changed({"portfolio": {"pin_in": [*given.pin_in, *pin_in], "pin_out": [*given.pin_out, *pin_out]}})


def pins_of(scenario: Scenario) -> pl.DataFrame:
    """As standing decisions."""
    keys = pl.Series(list(scenario.record.pins), dtype=pl.Int64)
    verdicts = pl.Series(list(scenario.record.pins.values()), dtype=pl.String)
    pins = pl.DataFrame({"source": keys, "target": keys, "verdict": verdicts})
    return pins.with_columns(kind=pl.lit("pin"), made_at=pl.lit(scenario.saved_at))


def apply_workspace(
    folder: Path, inputs: Inputs, settings: Settings, scenario_name: str | None = None
) -> tuple[Inputs, Settings, tuple[Problem, ...]]:
    """For a command: add the reviews, and the scenario's pins or else the current ones. Warn of the unmatched."""
    workspace = Workspace(folder)
    standing = workspace.decisions.standing()
    if scenario_name:
        scenario = workspace.scenarios.get(scenario_name)
        scenario.refuse_other_unit(inputs.register.cost_unit)
        standing = pl.concat([standing.filter(~IS_PIN), pins_of(scenario)], how="diagonal")
    decisions = workspace.follow(inputs.register).described(standing)
    unmatched = tuple(_unmatched(row) for row in decisions.filter(~pl.col("match")).iter_rows(named=True))
    register = replace(inputs.register, problems=unmatched + inputs.register.problems)
    inputs = replace(inputs, register=register).with_earlier_links(reviews_in(decisions))
    return inputs, with_pins(settings, decisions, register), unmatched


def _unmatched(decision: dict[str, str]) -> Problem:
    source, target = (f"{decision[f'{end}_name']} [{decision[f'{end}_id']}]" for end in ("source", "target"))
    if decision["kind"] == "pin":
        verdict = VERDICTS[decision["verdict"]]
        what = Text(f"{verdict.en.lower()}: {source}", f"{verdict.zh}：{source}")
    else:
        mark, kind = MARKS[decision["verdict"]], KINDS[decision["kind"]]
        what = Text(f"{mark.en} '{kind.en}': {source}, {target}", f"{mark.zh}“{kind.zh}”：{source}、{target}")
    message = Text(
        f"A decision in the workspace matches no project of this register, and is not used ({what.en}).",
        f"工作区中的一项决定在本项目库中找不到对应项目，未予采用（{what.zh}）。",
    )
    return Problem(message, "warning")
