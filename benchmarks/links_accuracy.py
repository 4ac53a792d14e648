"""How right `gridfolio links` is, over all pairs of labelled registers.

    GRIDFOLIO_DATA=path/to/data python benchmarks/links_accuracy.py [--ablations DIR]

DIR holds the models from `tools/build_link_model.py --ablations DIR`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score

from gridfolio.links.candidates import candidate_pairs
from gridfolio.links.profiles import Profiles
from gridfolio.madeup import make_register
from gridfolio.register import read_register

DATA = Path(os.environ.get("GRIDFOLIO_DATA", Path(__file__).parents[2] / "shared" / "data"))
LINK = ["source", "target", "kind"]


def run_links(
    register: pl.DataFrame, known: pl.DataFrame | None = None, model: Path | None = None
) -> dict[str, pl.DataFrame]:
    """The `links` and `projects` tables that the command writes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        register.write_csv(folder / "register.csv")
        options = ["--model", model.resolve()] if model else []
        if known is not None:
            known.write_csv(folder / "known.csv")
            options += ["--links", "known.csv"]
        command = [Path(sys.executable).with_name("gridfolio"), "links", "register.csv", "--out", "out", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return {name: pl.read_parquet(folder / "out" / "tables" / f"{name}.parquet") for name in ("links", "projects")}


def ordered(links: pl.DataFrame) -> pl.DataFrame:
    """A symmetric link with its lower id first."""
    symmetric = pl.col("kind") != "precedes"
    return links.with_columns(
        source=pl.when(symmetric).then(pl.min_horizontal("source", "target")).otherwise("source"),
        target=pl.when(symmetric).then(pl.max_horizontal("source", "target")).otherwise("target"),
    )


def scores(links: pl.DataFrame, truth: pl.DataFrame) -> str:
    """A true pair that is not in the table is a miss."""
    inferred = ordered(links).filter(pl.col("status") != "declared", pl.col("kind").is_in(truth["kind"].implode()))
    found = inferred.join(ordered(truth).with_columns(true=True), LINK, "left").with_columns(
        pl.col("true").fill_null(False)
    )
    average = (
        average_precision_score(found["true"], found["probability"]) * found["true"].sum() / len(truth)
        if found["true"].any()
        else 0
    )
    applied = found.filter(status="applied")["true"]
    precision = f"{applied.mean():.3f}" if len(applied) else "    -"
    recall = applied.sum() / len(truth)
    return f"average precision {average:.4f}   applied {len(applied):4}: precision {precision}, recall {recall:.3f}"


def published(name: str, ablations: Path | None) -> None:
    register = pl.read_csv(DATA / "links" / f"{name}.csv", infer_schema=False)
    groups = pl.read_csv(DATA / "links" / f"{name}.truth.csv").sort("id")
    truth = groups.rename({"id": "source"}).join(groups.rename({"id": "target"}), "group")
    truth = (
        truth.filter(pl.col("source") < pl.col("target")).select("source", "target", kind=pl.lit("coexists")).sort(LINK)
    )
    pairs, group = candidate_pairs(Profiles.of(read_register(register))), groups["group"].to_numpy()
    among = np.sum(group[pairs.first] == group[pairs.second]) / len(truth)
    print(f"{name}: {len(truth)} true pairs, {among:.1%} among {len(pairs.first):,} candidates")
    print(f"  {'shipped model':24}{scores(run_links(register)['links'], truth)}")
    given = np.random.default_rng(0).random(len(truth)) < 0.5
    helped = run_links(register, truth.filter(given))["links"]
    print(f"  {'half the links given':24}{scores(helped, truth.filter(~given))}")
    for model in sorted(ablations.glob("without-*.npz")) if ablations else ():
        print(f"  {model.stem:24}{scores(run_links(register, model=model)['links'], truth)}")


def chinese_names() -> None:
    register = pl.read_csv(DATA / "zh" / "names.csv").drop("parent").with_row_index("id")
    tables, names = run_links(register), dict(register.select(pl.col("id").cast(pl.String), "name").rows())
    links = ordered(tables["links"].with_columns(pl.col("source", "target").replace(names)))
    cases = ordered(pl.read_csv(DATA / "zh" / "link-cases.csv"))
    linked, unlinked = cases.filter(pl.col("kind") != "none"), cases.filter(kind="none")
    for statuses in (["applied"], ["applied", "suggested"]):
        found = links.filter(pl.col("status").is_in(statuses))
        wrong = len(unlinked.join(ordered(found.with_columns(kind=pl.lit("none"))), LINK, "semi"))
        right = len(linked.join(found, LINK, "semi")) + len(unlinked) - wrong
        print(
            f"Chinese names, {' or '.join(statuses)}: {right} of {len(cases)} cases right, {wrong} `none` pairs linked"
        )
    read = tables["projects"].select(pl.col("id").replace(names).alias("name"), "voltage_kv", "mandatory")
    judged = pl.read_csv(DATA / "zh" / "name-cases.csv").with_columns(pl.col("mandatory") == "yes").join(read, "name")
    for column in ("voltage_kv", "mandatory"):
        rows = judged.drop_nulls(column)
        print(f"Chinese names, {column}: {(rows[column] == rows[f'{column}_right']).sum()} of {len(rows)} right")


def made_up(language: str) -> None:
    register = make_register(2000, language, seed=7)
    links = run_links(register.table.drop("parent", "requires", "spending_profile", strict=False))["links"]
    for (kind,), truth in register.links.sort("kind").group_by("kind", maintain_order=True):
        print(f"made-up {language}, {kind:14}{scores(links, truth)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ablations", type=Path, metavar="DIR")
    ablations = parser.parse_args().ablations
    for name in ("miso23", "pjm"):
        published(name, ablations)
    chinese_names()
    for language in ("zh", "en"):
        made_up(language)
