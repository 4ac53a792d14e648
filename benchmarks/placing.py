"""How many real projects are placed offline, and how well. Needs GRIDFOLIO_DATA.

python benchmarks/placing.py
"""

import os
from pathlib import Path

import numpy as np
import polars as pl

from gridfolio.places.datums import distance_km
from gridfolio.register import read_register
from gridfolio.settings import ReadingSettings

DATA = Path(os.environ.get("GRIDFOLIO_DATA", Path(__file__).parents[2] / "shared" / "data"))


def chinese_names() -> None:
    names = pl.read_csv(DATA / "zh" / "names.csv")
    for label, columns in {
        "name, province and parent": ["name", "province", "parent"],
        "name and province": ["name", "province"],
        "name alone": ["name"],
    }.items():
        placed = read_register(names.select(columns)).projects.with_columns(stated=names["province"])
        outside = placed.filter(~pl.col("province").str.starts_with(pl.col("stated")))
        share = placed["latitude"].is_not_null().mean()
        print(f"zh/names.csv, {label}: {share:.0%} at prefecture or finer, {len(outside)} outside their province")
    cases = pl.read_csv(DATA / "zh" / "name-cases.csv").drop_nulls("prefecture")
    placed = read_register(cases.select("name", "province")).projects
    right = placed["place"].str.contains(cases["prefecture"], literal=True).sum()
    print(f"zh/name-cases.csv: {right} of {len(cases)} prefectures right")


def against_given_places(file: str, hidden: dict[str, str], within_km: int) -> None:
    """Place a register without some of its columns, and compare with where those columns put it."""
    path = DATA / "registers" / file
    known, guessed = (read_register(path, ReadingSettings(columns=columns)).projects for columns in ({}, hidden))
    judged = known["place_source"].is_in(["place", "coordinates"]) & known["latitude"].is_not_null()
    points = (table.filter(judged)[axis].to_numpy() for table in (known, guessed) for axis in ("latitude", "longitude"))
    errors = distance_km(*points)
    errors = errors[~np.isnan(errors)]
    print(
        f"{file}: {judged.mean():.0%} placed by {' and '.join(hidden)}. Without, {len(errors) / judged.sum():.0%} of "
        f"those: median error {np.median(errors):.0f} km, {np.mean(errors <= within_km):.0%} within {within_km} km"
    )


if __name__ == "__main__":
    chinese_names()
    against_given_places("pjm-queue.xlsx", {"place": ""}, 50)
    against_given_places("caiso-queue.xlsx", {"place": ""}, 100)
    against_given_places("tyndp-2020-coordinates.csv", {"latitude": "", "longitude": ""}, 50)
