"""What the report is made of. A block with nothing to show is left out, and so is a section with none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gridfolio.errors import Problem
from gridfolio.report.figures import Figure
from gridfolio.report.tables import Table
from gridfolio.text import Text


@dataclass(frozen=True, slots=True)
class Tile:
    label: Text
    value: str
    detail: Text | None = None
    filled: float | None = None
    """The share of a bar to fill, if it has one."""


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    funded: bool | None
    hub: bool


@dataclass(frozen=True, slots=True)
class Group:
    """A row of the cluster-first layout: a cluster, or the standalone projects."""

    heading: Text
    theme: str
    detail: Text
    members: Sequence[Member]
    more: int


@dataclass(frozen=True)
class Block:
    title: Text | None = None
    caption: Text | None = None
    width: Literal["full", "half", "third"] = "full"
    figure: Figure | None = None
    table: Table | None = None
    tiles: Sequence[Tile] = ()
    notes: Sequence[Problem] = ()
    groups: Sequence[Group] = ()

    def __bool__(self) -> bool:
        return bool(self.figure or (self.table and len(self.table.rows)) or self.tiles or self.notes or self.groups)


@dataclass(frozen=True)
class Section:
    anchor: str
    title: Text
    lead: Sequence[Text | None]
    """Its finding, in sentences."""
    blocks: Sequence[Block]


def first_of(shown: int, total: int) -> Text:
    """A sentence to end a caption with, where the report shows only the start of a list."""
    if total <= shown:
        return Text("", "")
    return Text(f" The first {shown:,} of {total:,} are shown.", f"共 {total:,} 项，此处列出前 {shown:,} 项。")
