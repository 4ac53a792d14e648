"""Selection against published optima.

    python benchmarks/selection_published.py [mknap1 mknap2 conflicts mknapcb1 newman1]

Reads the instances from GRIDFOLIO_DATA/benchmarks, and prints each result as it comes.
"""

import os
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import gridfolio

DATA = Path(os.environ.get("GRIDFOLIO_DATA", Path(__file__).parents[2] / "shared" / "data")) / "benchmarks"
NEWMAN1_OPTIMUM = 24_176_864.82


@dataclass(frozen=True)
class Instance:
    name: str
    best: float
    columns: dict[str, Any]
    settings: dict[str, Any]
    links: list[tuple[int, int, str]] = field(default_factory=list)


def knapsack(name: str, best: float, values: Any, rows: Any, bounds: Any) -> Instance:
    """The first row is the cost, and the others are limited resources."""
    resources = {f"resource{number}": row for number, row in enumerate(rows[1:])}
    limits = dict(zip(resources, bounds[1:], strict=True))
    return Instance(
        name, best, {"benefit": values, "cost": rows[0], **resources}, {"budget": bounds[0], "limits": limits}
    )


def or_library(stem: str) -> Iterator[Instance]:
    numbers = iter(map(float, (DATA / "mknap" / f"{stem}.txt").read_text().split()))
    known = re.findall(r"5\.100-\d+\s+(\d+)", (DATA / "mknap" / "mkcbres.txt").read_text())
    for number in range(int(next(numbers))):
        items, rows, best = int(next(numbers)), int(next(numbers)), next(numbers)
        values, *costs = np.fromiter(numbers, float, items * (rows + 1)).reshape(-1, items)
        bounds = np.fromiter(numbers, float, rows).tolist()
        yield knapsack(f"{stem}-{number}", best or float(known[number]), values, costs, bounds)


def mknap2() -> Iterator[Instance]:
    parts = re.split(r"problem (\S+)\.DAT", (DATA / "mknap" / "mknap2.txt").read_text())
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        numbers = map(float, re.findall(r"\d+", text))
        rows, items = int(next(numbers)), int(next(numbers))
        values, bounds = np.fromiter(numbers, float, items), np.fromiter(numbers, float, rows).tolist()
        costs = np.fromiter(numbers, float, rows * items).reshape(rows, items)
        yield knapsack(name, next(numbers), values, costs, bounds)


def conflicts() -> Iterator[Instance]:
    for name, best in pl.read_csv(DATA / "conflicts" / "optima.csv").select("instance", "optimum").iter_rows():
        text = (DATA / "conflicts" / name).read_text()
        rows = [[int(word) for word in line.split()] for line in text.splitlines() if re.fullmatch(r"[\d\s]+", line)]
        _, values, costs = np.array([row for row in rows if len(row) == 3], float).T
        budget = float(re.findall(r"param c := (\d+)", text)[0])
        links = [(row[0], row[1], "excludes") for row in rows if len(row) == 2]
        yield Instance(name, best, {"benefit": values, "cost": costs}, {"budget": budget}, links)


def newman1() -> Iterator[Instance]:
    text = (DATA / "newman1" / "newman1.cpit").read_text()
    _, limits, values, uses = re.split(r"[A-Z_]+:\s*\n", text.replace("EOF", ""))
    benefit = np.array(values.split(), float)[1::2]
    use = np.zeros((2, len(benefit)))
    for block, resource, amount in np.array(uses.split(), float).reshape(-1, 3):
        use[int(resource), int(block)] = amount
    bounds: list[dict[int, float]] = [{}, {}]
    for resource, period, _, bound in map(str.split, limits.strip().splitlines()):
        bounds[int(resource)][2027 + int(period)] = float(bound)
    lines = [list(map(int, line.split())) for line in (DATA / "newman1" / "newman1.prec").read_text().splitlines()]
    yield Instance(
        "newman1",
        NEWMAN1_OPTIMUM,
        {"benefit": benefit, "cost": use[0], "processed": use[1]},
        {"budget": bounds[0], "limits": {"processed": bounds[1]}, "discount_rate": 0.08, "wait_years": 0},
        [(source, line[0], "precedes") for line in lines for source in line[2:]],
    )


def ranked(instance: Instance) -> gridfolio.Result:
    """Every stage before selection."""
    ids = [f"P{number:04}" for number in range(len(instance.columns["cost"]))]
    rows = [(ids[source], ids[target], kind) for source, target, kind in instance.links]
    links = {"links": pl.DataFrame(rows, ["source", "target", "kind"], orient="row")} if rows else {}
    table = pl.DataFrame({"id": ids, "name": ids, **instance.columns})
    return gridfolio.plan(table, settings={"links": {"infer": False}}, **links)


SETS = {
    "mknap1": (lambda: or_library("mknap1"), 60),
    "mknap2": (mknap2, 60),
    "conflicts": (conflicts, 60),
    "newman1": (newman1, 30),
    "mknapcb1": (lambda: or_library("mknapcb1"), 30),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SETS:
        instances, seconds = SETS[name]
        shortfalls, times = [], []
        for instance in instances():
            earlier, began = ranked(instance), time.perf_counter()
            stop_at = {"gap": 0, "time_limit": seconds, "frontier": (), "robustness_runs": 0}
            portfolio = gridfolio.replan(earlier, {"portfolio": instance.settings | stop_at}).portfolio
            times.append(time.perf_counter() - began)
            shortfalls.append(1 - portfolio.value / instance.best)
            print(
                f"{instance.name:40} {portfolio.value:14,.2f} of {instance.best:14,.2f} {shortfalls[-1]:8.4%} short,"
                f" proven gap {portfolio.gap:.4%}, {times[-1]:.1f} s",
                flush=True,
            )
        matched = np.count_nonzero(np.abs(shortfalls) < 1e-9)
        print(
            f"== {name}: {matched} of {len(times)} matched, on average {np.mean(shortfalls):.4%} short,"
            f" {sum(times):.1f} s in all, the slowest {max(times):.1f} s",
            flush=True,
        )
