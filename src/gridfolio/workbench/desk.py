"""Keeps the plan up to date with the workspace, redoing only the stages that a change touches."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.inputs import Inputs, read_inputs, settings_from
from gridfolio.pipeline import Watch, run
from gridfolio.register import SheetSurvey, survey
from gridfolio.report.labels import money_decimals
from gridfolio.report.links import to_review
from gridfolio.result import Result
from gridfolio.settings import Settings
from gridfolio.text import Language, Text
from gridfolio.workbench.store import Workspace
from gridfolio.workbench.store.applying import reviews_in, with_pins, with_reviews
from gridfolio.workbench.store.files import Role
from gridfolio.workbench.store.roster import Roster
from gridfolio.workbench.store.setup import Setup
from gridfolio.workbench.worker import Task, Worker


class Order(NamedTuple):
    """Everything in the workspace that a plan depends on."""

    setup: Setup
    latest_decision: int


@dataclass(frozen=True, eq=False)
class Reading:
    """The workspace's files as read."""

    setup: Setup
    settings: Settings
    inputs: Inputs
    roster: Roster


@dataclass(frozen=True, eq=False)
class Plan:
    result: Result
    roster: Roster
    decisions: pl.DataFrame
    """Those that it was made with, as ``Roster.described`` gives them."""
    order: Order | None
    """None for the ranking that is shown until there is a portfolio."""

    @cached_property
    def projects(self) -> pl.DataFrame:
        return self.result.projects.join(self.roster.keys, on="id", maintain_order="left")

    @cached_property
    def to_review(self) -> pl.DataFrame:
        """The inferred links, most money at stake first, with the keys of their projects."""
        links = to_review(self.result).filter(pl.col("link_status").is_in(["applied", "suggested"]))
        return links.with_columns(self.roster.keys_of(pl.col("source", "target")).name.suffix("_key"))

    @cached_property
    def decimals(self) -> int:
        return money_decimals(self.result)

    @property
    def is_funded(self) -> bool:
        return bool(self.result.portfolio and self.result.portfolio.has_plan)


@dataclass(eq=False)
class Desk:
    """Only the worker sets what is shown, each part whole, so pages read it without a lock."""

    workspace: Workspace
    sheets: tuple[SheetSurvey, ...] = ()
    """Those of the register's files, which are known even where reading them fails."""
    reading: Reading | None = None
    plan: Plan | None = None
    before: Plan | None = None
    """The last funded plan before the latest change."""
    shown: int = 0
    """Rises whenever one of those changes."""
    attempts: int = 0
    """Rises whenever a new plan is asked for."""
    chores: dict[Role, Task] = field(default_factory=dict)
    """The last training and extraction, by the role of the file that they make."""
    picks: dict[str, list[int]] = field(default_factory=dict)
    """The keys of the projects lately picked in charts."""
    _order: Order | None = None
    _planning: Task | None = None
    _worker: Worker = field(default_factory=Worker)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def order(self) -> Order:
        return Order(self.workspace.setup(), self.workspace.decisions.latest())

    def files(self, setup: Setup, role: Role) -> list[Path]:
        return self.workspace.batches.files(setup.files.get(role))

    def file(self, setup: Setup, role: Role) -> Path | None:
        return next(iter(self.files(setup, role)), None)

    def registers(self, setup: Setup) -> list[Path]:
        return self.files(setup, "filled") or self.files(setup, "register")

    def settings(self, setup: Setup) -> Settings:
        """An uploaded settings file can name no file outside the workspace."""
        settings = settings_from(self.file(setup, "settings")).changed(setup.changes)
        stations = self.file(setup, "stations")
        if settings.reading.stations and not stations:
            raise InputError(
                Text("The settings name a table of stations. Upload it too.", "设置中指定了站址坐标表，请一并上传。")
            )
        cache = self.workspace.batches.root / "baidu.jsonl"
        return settings.changed({"reading": {"stations": stations and str(stations), "geocoder_cache": str(cache)}})

    @property
    def task(self) -> Task | None:
        """What the user is waiting for."""
        return next((task for task in (*self.chores.values(), self._planning) if task and task.running), None)

    @property
    def stamp(self) -> str:
        """Changes whenever a page may have something new to show."""
        return f"{self.shown}-{self.attempts}-{'busy' if self.task else 'idle'}"

    @property
    def is_behind(self) -> bool:
        return self.plan is not None and self.plan.order != self.order()

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Why the last attempt to read or plan failed."""
        return self._planning.problems if self._planning else ()

    def catch_up(self, language: Language, *, again: bool = False) -> None:
        """Start on what the workspace now asks for, unless that was tried already. Any older attempt is dropped."""
        with self._lock:
            order = self.order()
            if order == self._order and not again:
                return
            if self._planning:
                self._planning.stop.set()
            self._order, self.attempts = order, self.attempts + 1
            self._planning = self._worker.start(lambda task: self._fulfil(order, task, language))

    def make(self, role: Role, chore: Callable[[Task, Path], Iterable[Problem]], language: Language) -> None:
        """Have a chore write a role's file into a folder, use that file from then on, and catch up."""
        batch, registers = uuid4(), self.workspace.setup().files.get("register")

        def adopted(setup: Setup) -> Setup:
            if setup.files.get("register") != registers:
                raise CancelledError
            return setup.with_file(role, batch)

        def work(task: Task) -> None:
            try:
                remarks = tuple(chore(task, self.workspace.batches.opened(batch)))
                task.check()
                self.workspace.change(adopted)
                task.problems = remarks
            except BaseException:
                self.workspace.batches.discard(batch)
                raise
            finally:
                self.catch_up(language, again=True)

        with self._lock:
            self.cancel()
            self.chores[role] = self._worker.start(work)

    def cancel(self) -> None:
        """The best plan so far stays."""
        for task in filter(None, (*self.chores.values(), self._planning)):
            task.stop.set()

    def forget_chores(self) -> None:
        """What they remarked is about files that have been replaced."""
        self.chores = {role: task for role, task in self.chores.items() if task.running}

    def close(self) -> None:
        self.cancel()
        self._worker.close()

    def _fulfil(self, order: Order, task: Task, language: Language) -> None:
        watch = Watch(task.tell, task.stop, language=language)
        reading = self._read(order.setup, watch)
        if not (reading and order.setup.started):
            return
        decisions = reading.roster.described(self.workspace.decisions.standing())
        settings = self.settings(order.setup).changed({"language": language})
        settings = with_pins(settings, decisions, reading.inputs.register)
        last, reviews = self.plan, reviews_in(decisions)
        same_reviews = last and reviews_in(last.decisions).equals(reviews)
        inputs = last.result.inputs if last and same_reviews else with_reviews(reading.inputs, reviews)

        def show(result: Result, fulfilled: Order | None = order) -> None:
            task.check()
            if last and last.is_funded and last.order != order:
                self.before = last
            self.plan = Plan(result, reading.roster, decisions, fulfilled)
            self.shown += 1

        ranked = run(
            "plan", inputs, settings.changed({"portfolio": {"budget": None}}), watch, last.result if last else None
        )
        if not last:
            show(ranked, None)
        watch.improved = show
        show(run("plan", inputs, settings, watch, ranked))

    def _read(self, setup: Setup, watch: Watch) -> Reading | None:
        if not self.holds(setup):
            self.reading = self.plan = self.before = None
            self.sheets = ()
            self.shown += 1
        if self.reading or not (registers := self.registers(setup)):
            return self.reading
        with watch.stage("register"):
            settings = self.settings(setup)
            self.sheets = tuple(sheet for file in registers for sheet in survey(file, settings.reading))
            glossary, links, model = (self.file(setup, role) for role in ("glossary", "links", "model"))
            inputs = read_inputs(registers, settings, glossary, links, model)
            self.reading = Reading(setup, settings, inputs, self.workspace.adopt(inputs.register))
        self.shown += 1
        return self.reading

    def holds(self, setup: Setup) -> bool:
        """Whether ``reading`` is of this setup's files, read as it asks."""
        reading = self.reading
        return reading is not None and _sources(reading.setup) == _sources(setup)


def _sources(setup: Setup) -> object:
    return setup.with_file("studies", None).files, setup.changes.get("reading")
