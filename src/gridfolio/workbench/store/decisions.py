"""Reviews and pins. The log only grows, and a subject's latest entry stands."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from gridfolio.errors import InputError
from gridfolio.text import Text
from gridfolio.workbench.store.database import Database, now

Kind = Literal["coexists", "precedes", "excludes", "pin"]
Verdict = Literal["confirmed", "rejected", "in", "out"]

_STANDING = pl.Schema(
    {"kind": pl.String, "source": pl.Int64, "target": pl.Int64, "verdict": pl.String, "made_at": pl.String}
)


class Subject(NamedTuple):
    """What is decided, by the roster's keys. A pin has its project at both ends."""

    kind: Kind
    source: int
    target: int

    def in_order(self) -> "Subject":
        """Only ``precedes`` has a direction."""
        return self if self.kind == "precedes" else Subject(self.kind, *sorted((self.source, self.target)))


class Change(NamedTuple):
    """None is no decision."""

    subject: Subject
    was: Verdict | None
    """What the user saw when deciding."""
    verdict: Verdict | None


class OvertakenError(InputError):
    """The user decided on a view that another tab has since changed."""


@dataclass(frozen=True)
class Decisions:
    database: Database

    def make(self, changes: Iterable[Change]) -> int:
        """Record changes as one action, and return its number. None is made if any subject is not as it ``was``."""
        with self.database.writing() as connection:
            action = _latest(connection) + 1
            for unordered, was, verdict in changes:
                subject = unordered.in_order()
                if _verdict(connection, subject) != was:
                    raise OvertakenError(
                        Text(
                            "This was decided in another tab meanwhile, and that decision stands.",
                            "此项刚刚已在另一个标签页中处理，该决定保持不变。",
                        )
                    )
                connection.execute(
                    "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (action, now(), *subject, was, verdict)
                )
        return action

    def reversal(self, action: int) -> list[Change]:
        """The changes that undo an action."""
        with self.database.reading() as connection:
            entries = connection.execute(
                "SELECT kind, source, target, verdict, was FROM decisions WHERE action = ? ORDER BY number DESC",
                (action,),
            ).fetchall()
        return [Change(Subject(*entry[:3]), *entry[3:]) for entry in entries]

    def verdict(self, subject: Subject) -> Verdict | None:
        with self.database.reading() as connection:
            return _verdict(connection, subject.in_order())

    def latest(self) -> int:
        """A number that rises with every decision."""
        with self.database.reading() as connection:
            return _latest(connection)

    def standing(self) -> pl.DataFrame:
        """``kind``, ``source``, ``target``, ``verdict`` and ``made_at`` of the decisions in force, newest first."""
        with self.database.reading() as connection:
            rows = connection.execute(
                """SELECT kind, source, target, verdict, made_at FROM decisions WHERE verdict IS NOT NULL
                AND number IN (SELECT max(number) FROM decisions GROUP BY kind, source, target) ORDER BY number DESC"""
            ).fetchall()
        return pl.DataFrame(rows, _STANDING, orient="row")


def after(standing: pl.DataFrame, changes: Iterable[Change]) -> pl.DataFrame:
    """The decisions that would stand once the changes are made."""
    rows = [(*subject.in_order(), verdict, None) for subject, _, verdict in changes]
    entries = pl.concat([standing, pl.DataFrame(rows, _STANDING, orient="row")])
    return entries.unique(Subject._fields, keep="last").drop_nulls("verdict")


def verdicts_on(links: pl.DataFrame, standing: pl.DataFrame) -> pl.DataFrame:
    """Links that have a ``source_key`` and a ``target_key``, with the ``verdict`` that stands on each, if any."""
    reviews = standing.select("kind", "verdict", source_key="source", target_key="target")
    mirrored = reviews.filter(~pl.col("kind").is_in(["precedes", "pin"]))
    both_ways = pl.concat([reviews, mirrored.with_columns(source_key="target_key", target_key="source_key")])
    return links.join(both_ways, on=["kind", "source_key", "target_key"], how="left", maintain_order="left")


def _latest(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT coalesce(max(number), 0) FROM decisions").fetchone()[0])


def _verdict(connection: sqlite3.Connection, subject: Subject) -> Verdict | None:
    entry = connection.execute(
        "SELECT verdict FROM decisions WHERE kind = ? AND source = ? AND target = ? ORDER BY number DESC", subject
    ).fetchone()
    return entry[0] if entry else None
