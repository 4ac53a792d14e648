"""Rebuild the shipped link model from the MISO training years and made-up registers.

    GRIDFOLIO_DATA=path/to/data python tools/build_link_model.py

It needs LightGBM (in the `dev` extra). Features and thresholds are chosen by what `--validate` prints.
"""

import argparse
import itertools
import os
from dataclasses import dataclass, replace
from pathlib import Path

import lightgbm
import numpy as np
import polars as pl
from link_training_sets import TRAINING_YEARS, Labelled, group_links, made_up, published, retold
from sklearn.metrics import average_precision_score

from gridfolio.links import find_linkages
from gridfolio.links.context import CONTEXT
from gridfolio.links.contradictions import numbered
from gridfolio.links.features import PAIR
from gridfolio.links.fitting import Lesson, fit
from gridfolio.links.graph import Graph
from gridfolio.links.labels import lesson, outcomes
from gridfolio.links.model import TREE_DEPTH, LinkModel, Trees, new_network
from gridfolio.links.passes import Reading, as_probabilities, network_logits, tree_inputs
from gridfolio.links.profiles import Profiles
from gridfolio.links.rgcn import OUTCOMES, Weights
from gridfolio.register import read_register
from gridfolio.settings.links import LinkSettings

ROOT = Path(__file__).parents[1]
RETELLINGS = 24
MADE_UP = {"zh": 12, "en": 4}
"""Registers for each fold."""
STEPS = {"first": 800, "second": 1200}
"""Longer training fits the training years better and held-out years worse."""
RATE = 0.004
SECOND_NETWORKS = 2
TREES = 150
THRESHOLDS = (0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9)
COEXISTS = OUTCOMES.index("coexists")

ABLATIONS = {
    "rgcn": ("attributes", "attributes_bias"),
    "pair-features": ("pair", "direction"),
}
"""The weights that an ablation holds at zero."""


@dataclass(frozen=True)
class Example:
    reading: Reading
    links: pl.DataFrame
    complete: bool
    given: pl.DataFrame
    """The links that the model is told, as a user might have declared some."""

    @classmethod
    def of(cls, labelled: Labelled, share_given: float, random: np.random.Generator) -> "Example":
        reading = Reading.of(Profiles.of(read_register(labelled.table)))
        links = numbered(labelled.links, reading.profiles.table["id"])
        return cls(reading, links, labelled.complete, links.filter(random.random(len(links)) < share_given))

    def first_graph(self) -> Graph:
        return self.reading.first_graph(self.given)

    def second_graph(self, first: Weights) -> Graph:
        return self.reading.second_graph(self.given, as_probabilities(network_logits([first], self.first_graph())))

    def lesson(self, graph: Graph) -> Lesson:
        targets, given = (outcomes(graph.described.pairs, links) for links in (self.links, self.given))
        targets[:, 0] = ~targets.any(axis=1)
        phased = graph.described.pair[:, list(PAIR).index("phases")] > 0
        return lesson(graph, targets, given.any(axis=1) | (phased & (not self.complete)))


def fold(table: pl.DataFrame, number: int) -> list[Example]:
    """One training year in many retellings, with its own made-up registers."""
    random = np.random.default_rng(number)
    registers = [retold(table, random, faithful=telling < 4) for telling in range(RETELLINGS)]
    for language, count in MADE_UP.items():
        registers += [made_up(language, 1000 + 100 * number + seed, random) for seed in range(count)]
    return [Example.of(labelled, random.choice([0, 0, 0, 0, 0.2, 0.5]), random) for labelled in registers]


def network(role: str, lessons: list[Lesson], seed: int, without: str | None) -> Weights:
    return fit(new_network(role, seed), lessons, STEPS[role], RATE, seed, frozen_at_zero=ABLATIONS.get(without, ()))


def boosted_trees(lessons: list[Lesson], without: str | None) -> Trees:
    """The mean of two boosters. The one that is blind to the context keeps a chain of guesses from feeding itself."""
    inputs = np.vstack([tree_inputs(each.graph, slice(None))[each.attention > 0] for each in lessons])
    labels = np.concatenate([each.targets[each.attention > 0, COEXISTS] for each in lessons])
    if without == "pair-features":
        inputs[:, : len(PAIR) + len(CONTEXT)] = 0
    in_context = booster(inputs, labels)
    inputs[:, len(PAIR) : len(PAIR) + len(CONTEXT)] = 0
    both = Trees(*map(np.vstack, zip(in_context, booster(inputs, labels), strict=True)))
    return both._replace(leaves=both.leaves / 2)


def booster(inputs: np.ndarray, labels: np.ndarray) -> Trees:
    """Randomised splits and monotone features: both measured better on held-out years."""
    rising = [
        name.endswith(("_any", "_rarity", "_overlap")) or name.startswith(("within", "same_day")) for name in PAIR
    ]
    parameters = {
        "objective": "binary",
        "learning_rate": 0.08,
        "max_depth": TREE_DEPTH,
        "feature_fraction": 0.25,
        "extra_trees": True,
        "lambda_l2": 20,
        "min_data_in_leaf": 100,
        "max_bin": 31,
        "monotone_constraints": np.pad(np.array(rising, int), (0, inputs.shape[1] - len(rising))).tolist(),
        "num_threads": 1,
        "verbose": -1,
    }
    fitted = lightgbm.train(parameters, lightgbm.Dataset(inputs, labels, params=parameters), TREES)
    trees = as_arrays([tree["tree_structure"] for tree in fitted.dump_model()["tree_info"]])
    sample = inputs[:: len(inputs) // 2000 + 1]
    np.testing.assert_allclose(trees.logits(sample), fitted.predict(sample, raw_score=True, num_threads=1), atol=1e-3)
    return trees


def as_arrays(nodes: list[dict]) -> Trees:
    """LightGBM's nested nodes, level by level. A leaf above the last level becomes both its own children."""
    levels = [[[root] for root in nodes]]
    for _ in range(TREE_DEPTH):
        sides = ("left_child", "right_child")
        levels.append([[node.get(side, node) for node in tree for side in sides] for tree in levels[-1]])

    def values(key: str, rows: list[list[list[dict]]], dtype: type) -> np.ndarray:
        return np.hstack([[[node.get(key, 0) for node in tree] for tree in level] for level in rows]).astype(dtype)

    splits = levels[:-1]
    exact = values("threshold", splits, np.float64)
    # Rounded down, so that a single-precision input falls on the same side as before.
    thresholds = exact.astype(np.float32)
    thresholds = np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds)
    return Trees(values("split_feature", splits, np.int32), thresholds, values("leaf_value", levels[-1:], np.float32))


def second_pass(first: tuple[Weights, ...], lessons: list[Lesson], networks: int, without: str | None) -> LinkModel:
    second = tuple(network("second", lessons, seed, without) for seed in range(networks))
    return LinkModel(first, second, boosted_trees(lessons, without))


def validate(tables: list[pl.DataFrame], first: tuple[Weights, ...], lessons: list[list[Lesson]]) -> None:
    """Judge each year, as published and retold, by networks and trees that were fitted to the other two."""
    applied = np.zeros((len(THRESHOLDS), 3))
    for held, (year, table) in enumerate(zip(TRAINING_YEARS, tables, strict=True)):
        model = second_pass(first[held : held + 1], others(lessons, held), SECOND_NETWORKS, None)
        as_published = Labelled(table.drop("group"), group_links(table), complete=False)
        random = np.random.default_rng(100 + held)
        tellings = [as_published, *(retold(table, random, faithful=False) for _ in range(8))]
        own, *retellings = (average_precision(*coexisting(telling, model)) for telling in tellings)
        print(f"{year}: average precision {own:.3f}, retold {np.mean(retellings):.3f}", flush=True)
        for row, threshold in enumerate(THRESHOLDS):
            found, true_pairs = coexisting(as_published, model, threshold)
            right = found.filter(status="applied")["true"]
            applied[row] += right.sum(), len(right), true_pairs
    for threshold, (right, count, true_pairs) in zip(THRESHOLDS, applied, strict=True):
        print(f"applied from {threshold:.2f}: precision {right / count:.3f}, recall {right / true_pairs:.3f}")


def coexisting(labelled: Labelled, model: LinkModel, threshold: float = 1) -> tuple[pl.DataFrame, int]:
    """The inferred `coexists` links, each marked `true` or not, and the number of true pairs."""
    links = find_linkages(read_register(labelled.table), None, LinkSettings(apply_from=threshold), model).links
    truth = labelled.links.filter(kind="coexists").with_columns(true=True)
    found = links.filter(kind="coexists").join(truth, ["source", "target"], "left")
    return found.with_columns(pl.col("true").fill_null(False)), len(truth)


def average_precision(found: pl.DataFrame, true_pairs: int) -> float:
    hits = found["true"].sum()
    return average_precision_score(found["true"], found["probability"]) * hits / true_pairs if hits else 0


def others(folds: list[list], held: int) -> list:
    return [item for number, items in enumerate(folds) if number != held for item in items]


def build(tables: list[pl.DataFrame], folds: list[list[Example]], out: Path, without: str | None, check: bool) -> None:
    # The second pass must learn how far to trust the first on registers that it has not seen.
    lessons = [[example.lesson(example.first_graph()) for example in examples] for examples in folds]
    first = tuple(network("first", others(lessons, held), held, without) for held in range(len(folds)))
    lessons = [
        [evenly(example.lesson(example.second_graph(weights))) for example in examples]
        for examples, weights in zip(folds, first, strict=True)
    ]
    second_pass(first, list(itertools.chain(*lessons)), SECOND_NETWORKS, without).save(out)
    print(f"Wrote {out}", flush=True)
    if check:
        validate(tables, first, lessons)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "src/gridfolio/links/shipped.npz")
    parser.add_argument("--validate", action="store_true", help="also cross-validate by year")
    parser.add_argument("--ablations", type=Path, metavar="DIR", help="also write models with a part left out")
    options = parser.parse_args()
    folder = Path(os.environ.get("GRIDFOLIO_DATA", ROOT.parent / "shared/data")) / "links"
    tables = [published(folder, year) for year in TRAINING_YEARS]
    folds = [fold(table, number) for number, table in enumerate(tables)]
    build(tables, folds, options.out, None, options.validate)
    if options.ablations:
        options.ablations.mkdir(parents=True, exist_ok=True)
        for part in ABLATIONS:
            build(tables, folds, options.ablations / f"without-{part}.npz", part, check=False)


def evenly(taught: Lesson) -> Lesson:
    """No pair that reached the second pass is dull."""
    return replace(taught, attention=np.where(taught.attention > 0, taught.attention.clip(0.5), 0))


if __name__ == "__main__":
    main()
