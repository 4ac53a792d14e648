"""Every project that a workspace has seen, under a key that outlasts its id."""

import io
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from gridfolio.register import Register
from gridfolio.workbench.store.matching import match, traits_of


@dataclass(frozen=True)
class Roster:
    projects: pl.DataFrame
    """Each project's traits as last seen, its ``key``, and whether it is ``present`` in the latest register."""

    @classmethod
    def following(cls, stored: bytes | None, register: Register) -> "Roster":
        """The roster once ``register`` is the latest. Projects that left stay on it, as they may come back."""
        later = traits_of(register).with_columns(present=True)
        earlier = pl.read_parquet(stored) if stored else later.with_columns(key=pl.lit(0, pl.Int64)).clear()
        found = match(earlier, later)
        # Rows are never removed, so the keys so far are 1 to len(earlier).
        fresh = len(earlier) + pl.col("key").is_null().cum_sum().cast(pl.Int64)
        present = later.join(found, on="id", how="left", maintain_order="left").with_columns(
            pl.col("key").fill_null(fresh)
        )
        departed = earlier.join(found, on="key", how="anti").with_columns(present=False)
        return cls(pl.concat([present, departed]))

    def stored(self) -> bytes:
        buffer = io.BytesIO()
        self.projects.write_parquet(buffer)
        return buffer.getvalue()

    @cached_property
    def keys(self) -> pl.DataFrame:
        """``id`` and ``key`` of the projects in the latest register."""
        return self.projects.filter("present").select("id", "key")

    def keys_of(self, ids: pl.Expr) -> pl.Expr:
        return ids.replace_strict(self.keys["id"], self.keys["key"], default=None, return_dtype=pl.Int64)

    def described(self, decisions: pl.DataFrame) -> pl.DataFrame:
        """With the ``_id``, ``_name`` and ``_present`` of ``source`` and ``target``, and whether both ``match``."""
        for end in ("source", "target"):
            known = self.projects.select("id", "present", name="title").select(pl.all().name.prefix(f"{end}_"))
            known = known.with_columns(self.projects["key"].alias(end))
            decisions = decisions.join(known, on=end, how="left", maintain_order="left")
        return decisions.with_columns(match=pl.col("source_present") & pl.col("target_present"))
