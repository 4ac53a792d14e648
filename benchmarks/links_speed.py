"""Processor time of parsing names, finding links and training, on made-up and on awkward registers.

python benchmarks/links_speed.py [PROJECTS]
"""

import resource
import sys
import time
from collections.abc import Callable

import polars as pl

from gridfolio.links import declared_linkages, find_linkages
from gridfolio.madeup import make_register
from gridfolio.names import parse_names
from gridfolio.register import read_register
from gridfolio.settings.links import LinkSettings


def timed(label: str, function: Callable[..., object], *arguments: object) -> None:
    start = time.process_time()
    function(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{label:52}{time.process_time() - start:6.1f} s   peak so far {peak:.2f} GB", flush=True)


def awkward(projects: int) -> pl.DataFrame:
    """One station, owner, town and date, and names that differ in a number."""
    return pl.select(id=pl.int_range(projects).cast(pl.String)).with_columns(
        name="青枫110kV变电站10kV" + pl.col("id") + "号线改造工程",
        owner=pl.lit("云衡供电公司"),
        place=pl.lit("河北省保定市涞水县"),
        in_service=pl.date(2030, 12, 31),
    )


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    for label, table in (
        ("500 made-up projects", make_register(500, "en").table),
        (f"{size:,} made-up projects", make_register(size, "zh").table),
        (f"{size:,} near-identical projects", awkward(size)),
    ):
        register = read_register(table)
        timed(f"{label}: names", parse_names, register.projects)
        timed(f"{label}: links", find_linkages, register, None, LinkSettings())
    ids = register.projects["id"]
    chain = read_register(pl.DataFrame({"id": ids, "name": "Work " + ids, "requires": ids.shift(1)}))
    rivals = pl.DataFrame({"source": ids[2:], "target": ids[:-2]}).with_columns(kind=pl.lit("excludes"))
    timed(f"{size:,} declared prerequisites and exclusions", declared_linkages, chain, rivals)

    from gridfolio.links.training import train

    labelled = make_register(1000, "zh", seed=7)
    timed("training on 1,000 projects", train, read_register(labelled.table), labelled.links)
