"""Adapting the shipped model to a user's own declared and reviewed links."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.errors import InputError
from gridfolio.links.declared import declared_linkages
from gridfolio.links.fitting import fit
from gridfolio.links.inference import probable_links
from gridfolio.links.linkages import KINDS
from gridfolio.links.model import LinkModel, new_network, shipped_model
from gridfolio.links.passes import Reading, score
from gridfolio.links.profiles import Profiles
from gridfolio.links.teaching import Labels, excerpt, lessons
from gridfolio.register import Register, review
from gridfolio.settings.links import LinkSettings
from gridfolio.text import Text

FEWEST_LABELS = 10
MOST_PROJECTS = 5_000
"""A larger register is learned from in part: its reviewed projects, and the owners that declare most links."""

_STEPS = 500
_RATE = 0.002


@dataclass(frozen=True)
class Training:
    model: LinkModel
    """Adapted to all the labels."""
    labels: int
    held_out: pl.DataFrame
    """On projects kept back from a trial run: ``kind``, ``links``, ``model`` (shipped or adapted), ``precision`` and
    ``recall`` of the links sure enough to apply, and ``average_precision``. Of a kind that the user declares,
    a link that they have not stated counts as wrong. Of a kind that they only review, it is not judged."""

    def lines(self) -> list[Text]:
        """The result in words, a line for each row of ``held_out``."""
        models = {"shipped": Text("shipped model", "内置模型"), "adapted": Text("adapted model", "训练后模型")}
        lines = [
            Text(f"Learned from {self.labels:,} links and rejections.", f"已学习 {self.labels:,} 条关联及否决意见。")
        ]
        for kind, links, model, precision, recall, average in self.held_out.iter_rows():
            right = "-" if precision is None else f"{precision:.0%}"
            lines.append(
                Text(
                    f"{kind}, {links:,} held-out links, {models[model].en}: "
                    f"precision {right}, recall {recall:.0%}, average precision {average:.2f}",
                    f"{review.KINDS[kind].zh}（留出 {links:,} 条），{models[model].zh}："
                    f"精确率 {right}，召回率 {recall:.0%}，平均精确率 {average:.2f}",
                )
            )
        if len(self.held_out):
            lines.append(
                Text(
                    "Where you declare links of a kind, one that you have not stated counts as wrong in this test.",
                    "凡已声明过的关联类型，未声明的关联在检验中均计为错误，因此精确率为下限。",
                )
            )
        else:
            lines.append(
                Text(
                    "The links form too few separate groups to hold some out for a test.",
                    "相互独立的关联组太少，无法留出检验。",
                )
            )
        return lines


def train(register: Register, known: pl.DataFrame | None, settings: LinkSettings | None = None) -> Training:
    """Learn from the register's declared links and the ``known`` ones. Raises `InputError` if they are too few."""
    random = np.random.default_rng(0)
    declared = declared_linkages(register, known)
    if len(register.projects) > MOST_PROJECTS:
        register, declared = excerpt(register, declared, MOST_PROJECTS)
    ids = register.projects["id"].sort()
    labels = Labels.of(declared, ids)
    if (count := len(labels.links) + len(labels.rejected)) < FEWEST_LABELS:
        raise InputError(_too_few(count), register.language)

    reading, shipped = Reading.of(Profiles.of(register)), shipped_model()

    def adapted(held_out: NDArray[np.bool_]) -> LinkModel:
        start = new_network("adaptation", 0)
        # With no output, it starts as the shipped model.
        start |= {name: np.zeros_like(start[name]) for name in ("output", "output_bias")}
        weights = fit(start, lessons(shipped, reading, labels, held_out, random), _STEPS, _RATE, seed=0)
        return replace(shipped, adaptation=(weights,))

    held_out = labels.held_out_projects(len(ids), random)
    threshold = (settings or LinkSettings()).apply_from
    trials = {"shipped": shipped, "adapted": adapted(held_out)}
    scores = [_tested(model, name, reading, labels, held_out, threshold) for name, model in trials.items()]
    table = pl.concat(scores).sort(pl.col("kind").cast(pl.Enum(KINDS)), maintain_order=True)
    return Training(adapted(np.zeros_like(held_out)), count, table)


def _tested(
    model: LinkModel, name: str, reading: Reading, labels: Labels, held_out: NDArray[np.bool_], threshold: float
) -> pl.DataFrame:
    """Over all pairs that touch a held-out project: a true link that was never scored is a miss."""
    held = labels.among(held_out)
    stated = pl.concat([held.links, held.rejected])
    stated = pl.concat([stated, stated.filter(pl.col("kind") != "precedes").with_columns(i="j", j="i")])
    found = probable_links(*score(model, reading, labels.links.clear()))
    found = found.filter(held_out[found["i"].to_numpy()] | held_out[found["j"].to_numpy()])
    found = found.join(stated, ["i", "j", "kind"], "left").sort("probability", "i", "j", descending=True)
    declared_kinds = labels.links.filter(status="declared")["kind"].implode()
    found = found.filter(pl.col("status").is_not_null() | pl.col("kind").is_in(declared_kinds))
    hit, sure = (pl.col("status") != "rejected").fill_null(False), pl.col("probability") > threshold
    counts = found.group_by("kind").agg(
        precision=hit.filter(sure).mean(),
        hits=hit.filter(sure).sum(),
        precisions=(hit * hit.cum_sum() / pl.int_range(1, pl.len() + 1)).sum(),
    )
    return (
        held.links.group_by("kind")
        .len("links")
        .join(counts, "kind", "left")
        .select(
            "kind",
            "links",
            pl.lit(name).alias("model"),
            "precision",
            recall=pl.col("hits").fill_null(0) / pl.col("links"),
            average_precision=pl.col("precisions").fill_null(0) / pl.col("links"),
        )
    )


def _too_few(count: int) -> Text:
    return Text(
        f"Training needs at least {FEWEST_LABELS} declared or reviewed links, and there are {count}. "
        "Mark some on the review sheet of plan.xlsx and pass it with --links, or fill in 'parent' or 'requires'.",
        f"训练至少需要 {FEWEST_LABELS} 条已声明或已审核的关联，现只有 {count} 条。"
        "请在 plan.xlsx 的关联审核表中填写意见并用 --links 传入，或填写父项目、前置项目。",
    )
