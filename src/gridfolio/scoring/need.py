"""Why each project is needed, read from its driver, else from the words of its category or name."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np
import polars as pl

from gridfolio.neighbours.groups import Floats
from gridfolio.register import Glossary

_CLASSES: dict[str, Any] = tomllib.loads(files(__package__).joinpath("need.toml").read_text(encoding="utf-8"))


def need_policy(overrides: Mapping[str, float]) -> pl.DataFrame:
    """``class``, ``label``, ``label_zh`` and ``need``: the built-in classes, then the user's own words."""
    needs = {name: entry["need"] for name, entry in _CLASSES.items()} | dict(overrides)
    rows = [(name, *_CLASSES.get(name, {}).get("label", (name, name)), float(need)) for name, need in needs.items()]
    return pl.DataFrame(rows, ["class", "label", "label_zh", "need"], orient="row")


def needs(projects: pl.DataFrame, overrides: Mapping[str, float]) -> Floats:
    """The highest need that the first telling column names. In each column, the user's own words come first."""
    policy = dict(need_policy(overrides).select("class", "need").iter_rows())
    own = {word: need for word, need in overrides.items() if word not in _CLASSES}
    words = {word: policy[name] for name, entry in _CLASSES.items() for word in entry["words"]}
    drivers = words | {word: policy[name] for name, entry in _CLASSES.items() for word in entry["drivers"]}

    found = np.full(len(projects), np.nan)
    searches = [("driver", own), ("driver", drivers), ("category", own), ("name", own), ("name", words)]
    for column, vocabulary in [*searches, ("category", words)]:
        unknown = np.flatnonzero(np.isnan(found))
        if vocabulary and len(unknown):
            found[unknown] = _highest(projects[column].gather(unknown), vocabulary)
    return np.where(np.isnan(found), policy["other"], found)


def _highest(texts: pl.Series, vocabulary: Mapping[str, float]) -> Floats:
    glossary = Glossary(tuple(vocabulary), tuple(vocabulary.values()), (False,) * len(vocabulary))
    text, word = glossary.match(texts.fill_null("").to_list()).nonzero()
    highest = np.full(len(texts), np.nan)
    np.fmax.at(highest, text, np.array(glossary.weights)[word])
    return highest
