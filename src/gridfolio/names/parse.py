"""One table of everything that the names of a register say."""

import polars as pl

from gridfolio.names.voltage import own_voltage, without_power_ratings


def parse_names(projects: pl.DataFrame) -> pl.DataFrame:
    """Read ``name``, ``description``, ``from_station`` and ``to_station``. One row for each project, in order."""
    name = without_power_ratings(pl.col("name").cast(pl.String).fill_null("").str.normalize("NFKC"))
    ends = [pl.col(end).cast(pl.String).str.to_lowercase() for end in ("from_station", "to_station")]
    return projects.select(voltage_kv=own_voltage(name), stations=pl.concat_list(ends).list.drop_nulls())
