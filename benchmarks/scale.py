"""Whole processes, side by side, on made-up registers: Gridfolio against the paper's stack, and against itself.

python benchmarks/scale.py [peers] [error] [growth] [awkward] [interfaces] [--seed N]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import dense_method
import numpy as np
import paper_baseline
import polars as pl
from processes import GRIDFOLIO, measure

import gridfolio
from gridfolio.madeup import make_register

PAPER_CROSS = "--preset", "paper", "--mode", "cross"
ROW = pl.int_range(pl.len())
AWKWARD = {
    "as made": lambda table, term: table,
    "one term on half": lambda table, term: table.with_columns(
        description=pl.when(ROW % 2 == 0).then(pl.lit(term)).otherwise("description")
    ),
    "a third in one town": lambda table, term: table.with_columns(
        pl.when(ROW % 3 == 0).then(centre + ROW * step % 1 / 20).otherwise(name).alias(name)
        for name, centre, step in (("latitude", 30.6, 0.7549), ("longitude", 104.0, 0.5698))
    ),
    "a third named alike": lambda table, term: table.with_columns(
        name=pl.when(ROW % 3 == 0).then(pl.format("城区10千伏{}号台区改造工程", ROW)).otherwise("name")
    ),
}


def made_up(folder, size, seed, language="zh", twist="as made"):
    """A register with its coordinates filled in, so that the baselines need no geocoder; its glossary; a budget."""
    register = make_register(size, language, seed)
    placed = gridfolio.find_links(register.table, settings={"links": {"infer": False}}).projects
    table = register.table.with_columns(placed.select("latitude", "longitude"))
    table = AWKWARD[twist](table, register.glossary.terms[0]).sort("id")
    table.write_csv(folder / "register.csv")
    pl.DataFrame({"term": register.glossary.terms, "weight": register.glossary.weights}).write_csv(folder / "terms.csv")
    return folder / "register.csv", folder / "terms.csv", round(table["cost"].sum() / 2)


def peers(folder, seed):
    print("clusters --preset paper --mode cross, against the dense method")
    for size, library in ((5000, "networkx"), (5000, "sknetwork"), (10_000, "sknetwork")):
        register, terms, _ = made_up(folder, size, seed)
        options = "--strategy", terms, *PAPER_CROSS, "--out", folder / "out"
        ours = measure(*GRIDFOLIO, "clusters", register, *options, repeats=3)
        theirs = measure(sys.executable, paper_baseline.__file__, register, terms, library)
        ratios = f"{theirs.seconds / ours.seconds:.1f}x faster in {ours.megabytes / theirs.megabytes:.0%} of the memory"
        print(f"{size:>7,} gridfolio {ours}   {library:<9} {theirs}   {ratios}")


def error(folder, seed):
    print("Modularity on the full network at the same w_f: of the sampled network's clusters, and of Louvain's on it")
    for size, language, twist in [(10_000, "zh", "as made"), (5000, "en", "as made")] + [
        (5000, "zh", t) for t in AWKWARD
    ]:
        register, terms, _ = made_up(folder, size, seed, language, twist)
        strategy, geography = paper_baseline.layers(register, terms)
        for mode in ("cross", "within") if size <= 5000 else ("cross",):
            result = gridfolio.find_clusters(register, strategy=terms, settings={"preset": "paper", "mode": mode})
            names = dense_method.semantics(result.projects["name"]) if mode == "within" else None
            network = dense_method.fused(strategy, geography, result.clustering.fusion_weight, names)
            labels = result.projects.select(pl.col("cluster").fill_null(-ROW)).to_series()
            ours = paper_baseline.quality(network, np.unique(labels, return_inverse=True)[1])[0]
            full = paper_baseline.quality(network, paper_baseline.with_sknetwork(network))[0]
            reported = result.clustering.quality.modularity
            print(f"{size:>7,} {language} {twist:<20} {mode:<6} {ours:.4f} {full:.4f} {ours / full - 1:+.2%}", end="")
            print(f"   reported {reported:.4f}")


def timed_plan(folder, size, seed, twist="as made", repeats=1):
    register, terms, budget = made_up(folder, size, seed, twist=twist)
    options = "--strategy", terms, "--budget", budget, "--out", folder / "out"
    cost = measure(*GRIDFOLIO, "plan", register, *options, repeats=repeats)
    stages = json.loads((folder / "out" / "summary.json").read_text(encoding="utf-8"))["seconds"]
    report = (folder / "out" / "report.html").stat().st_size / 1e6
    print(f"{size:>7,} {twist:<20} {cost}   report {report:.1f} MB  ", *(f"{k} {v:.1f}" for k, v in stages.items()))
    return cost


def growth(folder, seed):
    print(f"--help {measure(*GRIDFOLIO, '--help', repeats=5)}\nplan, with default settings and a budget")
    timed_plan(folder, 500, seed, repeats=3)
    small, large = (timed_plan(folder, size, seed) for size in (10_000, 100_000))
    print(f"ten times the projects take {large.seconds / small.seconds:.1f} times as long")


def awkward(folder, seed):
    print("plan, on awkward registers")
    for twist in AWKWARD:
        timed_plan(folder, 30_000, seed, twist)


def interfaces(folder, seed):
    print("Each command, and the API")
    for size in (200, 5000, 100_000):
        register, terms, budget = made_up(folder, size, seed, "en")
        read = register, "--strategy", terms
        planned, out = (*read, "--budget", budget), ("--out", folder / "out")
        project = pl.read_csv(register, infer_schema=False).filter(status="candidate")["id"][0]
        script = f"import gridfolio; gridfolio.plan({str(register)!r}, {budget}, strategy={str(terms)!r})"
        for name, command in {
            "check": (*GRIDFOLIO, "check", register),
            "clusters": (*GRIDFOLIO, "clusters", *read, *out),
            "links": (*GRIDFOLIO, "links", register, *out),
            "frontier": (*GRIDFOLIO, "frontier", *planned, *out),
            "plan": (*GRIDFOLIO, "plan", *planned, *out),
            "explain": (*GRIDFOLIO, "explain", register, project, *planned[1:]),
            "compare": (*GRIDFOLIO, "compare", folder / "out", folder / "out"),
            "API plan": (sys.executable, "-c", script),
        }.items():
            print(f"{size:>7,} {name:<9} {measure(*command)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, error, growth, awkward, interfaces)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=0, help="of the made-up registers")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), arguments.seed)
