"""The pairs worth scoring: those that share something, in number linear in the register's size."""

import numpy as np
import polars as pl

from gridfolio.links.profiles import Profiles
from gridfolio.neighbours import Pairs

PAIRS_PER_PROJECT = (4, 250)
"""What one kind of block may yield for each project, in the largest registers and in small ones."""
_PAIRS_PER_BLOCKING = 150_000
_WIDEST_WINDOW = 150


def candidate_pairs(profiles: Profiles) -> Pairs:
    """Projects are blocked by each thing that they can share, and paired with their neighbours in the block."""
    table = profiles.table.with_row_index("row").with_columns(
        reversed_stem=pl.col("stem").str.reverse(), first_station=pl.col("stations").list.first()
    )
    fewest, most = (len(table) * pairs for pairs in PAIRS_PER_PROJECT)
    allowance = min(max(_PAIRS_PER_BLOCKING, fewest), most)
    dated, placed = table.drop_nulls("day"), table.drop_nulls("latitude")
    by_time = ["company", "day", "stem", "row"]
    blockings = [
        (_by_each(table, "stations"), ["key"], by_time, 1),
        (_by_each(table, "stations"), ["key"], ["stem", "row"], 0.1),
        (_by_each(table, "mentions"), ["key"], by_time, 0.5),
        (_by_each(table, "station_words"), ["key", "company"], by_time[1:], 0.25),
        (_by_each(table, "codes"), ["key"], by_time, 0.25),
        (_by_each(table, "vicinity"), ["key", "company"], by_time[1:], 0.25),
        (table, ["web"], by_time[1:], 0.25),
        (dated, ["company", "day"], ["first_station", "stem", "row"], 0.5),
        (dated, ["company"], ["day", "first_station", "stem", "row"], 0.45),
        (table, ["company", "region"], ["day", "first_station", "stem", "row"], 0.45),
        (dated.drop_nulls("region"), ["region"], ["day", "first_station", "stem", "row"], 0.15),
        # One project can span owners and regions, and then has little but its voltage and date in common.
        (dated.drop_nulls("voltage_kv"), ["voltage_kv"], ["day", "first_station", "stem", "row"], 0.1),
        (placed, ["latitude", "longitude"], ["day", "stem", "row"], 0.25),
        # A phase or a second entry sorts beside the first, from one end of the name or the other.
        (table.with_columns(key=0), ["key"], ["stem", "route", "company", "row"], 0.1),
        (table.with_columns(key=0), ["key"], ["reversed_stem", "route", "company", "row"], 0.05),
    ]
    return Pairs.union(*(_neighbours(rows, block, order, share * allowance) for rows, block, order, share in blockings))


def _by_each(table: pl.DataFrame, column: str) -> pl.DataFrame:
    entries = table.select("row", "company", "day", "stem", key=pl.col(column).list.unique())
    return entries.explode("key").drop_nulls("key")


def _neighbours(rows: pl.DataFrame, block: list[str], order: list[str], allowance: float) -> Pairs:
    """Each row with the next few of its block: as many as the allowance bears, and at least one."""
    seated = rows.select(*block, *(column for column in order if column not in block)).sort(pl.all(), nulls_last=True)
    row = seated["row"].cast(pl.Int32).to_numpy()
    following = seated.select(pl.int_range(pl.len()).reverse().over(block)).to_series().to_numpy()
    steps = np.arange(1, _WIDEST_WINDOW + 1)
    totals = np.cumsum([np.count_nonzero(following >= step) for step in steps])
    seats = [(np.flatnonzero(following >= step), step) for step in steps[(totals <= allowance) | (steps == 1)]]
    one = np.concatenate([row[seat] for seat, _ in seats])
    other = np.concatenate([row[seat + step] for seat, step in seats])
    return Pairs(np.minimum(one, other), np.maximum(one, other))
