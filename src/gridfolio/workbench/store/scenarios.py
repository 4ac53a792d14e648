"""Named plans. Each is an ordinary folder of results, which the database lists only once it is whole."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

import polars as pl
from pydantic import BaseModel

from gridfolio.errors import InputError
from gridfolio.register import CostUnit
from gridfolio.text import Text, listed
from gridfolio.workbench.store.database import Database, now
from gridfolio.workbench.store.decisions import Verdict
from gridfolio.workbench.store.files import Batches

KEYS = "keys.parquet"
"""Beside a scenario's results: the roster's key for each id that they use."""


class Record(BaseModel):
    """What a scenario asked for, and what came of it."""

    batch: UUID
    registers: list[str]
    cost_unit: CostUnit
    changes: dict[str, Any]
    """Its budgets, limits and weights, as ``Settings.changed`` takes them."""
    pins: dict[int, Verdict]
    budget: float
    spend: float
    value: float
    basis: str
    funded: int
    gap: float | None


@dataclass(frozen=True)
class Scenario:
    number: int
    name: str
    saved_at: str
    record: Record
    folder: Path

    def projects(self) -> pl.DataFrame:
        """The decision on each project, with its ``key``."""
        projects, keys = (pl.read_parquet(self.folder / file, glob=False) for file in ("tables/projects.parquet", KEYS))
        return projects.drop("key", strict=False).join(keys, on="id")

    def refuse_other_unit(self, unit: CostUnit) -> None:
        if unit != self.record.cost_unit:
            raise InputError(
                Text(
                    f"The amounts of scenario '{self.name}' are in another unit than this register's costs. "
                    "Give the budget anew.",
                    f"方案“{self.name}”的金额单位与当前项目库不同，请重新给出预算。",
                )
            )


@dataclass(frozen=True)
class Scenarios:
    database: Database
    batches: Batches

    def all(self) -> list[Scenario]:
        """Newest first."""
        with self.database.reading() as connection:
            rows = connection.execute("SELECT * FROM scenarios ORDER BY number DESC").fetchall()
        parsed = ((heading, Record.model_validate_json(record)) for *heading, record in rows)
        return [
            Scenario(number, name, saved_at, record, self.batches.folder(record.batch))
            for (number, name, saved_at), record in parsed
        ]

    def get(self, wanted: int | str) -> Scenario:
        """By its number, or its name."""
        saved = self.all()
        for scenario in saved:
            if wanted in (scenario.number, scenario.name):
                return scenario
        names = listed((scenario.name for scenario in saved), 20) if saved else Text("none", "无")
        raise InputError(
            Text(
                f"The workspace has no scenario '{wanted}'. Its scenarios: {names.en}.",
                f"工作区中没有方案“{wanted}”。现有方案：{names.zh}。",
            )
        )

    def refuse_taken(self, name: str) -> None:
        if any(scenario.name == name for scenario in self.all()):
            raise InputError(
                Text(
                    f"A scenario is already named '{name}'. Choose another name.",
                    f"已有名为“{name}”的方案，请换个名称。",
                )
            )

    def add(self, name: str, record: Record) -> None:
        with self.database.writing() as connection:
            self.refuse_taken(name)
            connection.execute("INSERT INTO scenarios VALUES (NULL, ?, ?, ?)", (name, now(), record.model_dump_json()))

    def remove(self, scenario: Scenario) -> None:
        with self.database.writing() as connection:
            connection.execute("DELETE FROM scenarios WHERE number = ?", (scenario.number,))
        self.batches.discard(scenario.record.batch)
