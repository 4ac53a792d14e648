"""Finding the projects that a user names."""

import numpy as np
import polars as pl
from rapidfuzz import process, utils

from gridfolio.errors import InputError, Problem
from gridfolio.portfolio.solver.program import Ints
from gridfolio.text import Text, listed


def find_projects(projects: pl.DataFrame, typed: tuple[str, ...]) -> Ints:
    """The positions of projects named by id, else by name. Raises InputError for each that is unknown or ambiguous."""
    positions = {project: index for index, project in enumerate(projects["id"])} if typed else {}
    found, problems = [], []
    for text in map(str.strip, typed):
        if text in positions:
            found.append(positions[text])
        elif len(named := (projects["name"].str.to_lowercase() == text.lower()).arg_true()) == 1:
            found.append(named[0])
        else:
            problems.append(
                Problem(_ambiguous(text, projects["id"][named]) if len(named) else _unknown(text, projects))
            )
    if problems:
        raise InputError(problems)
    return np.unique(np.array(found, np.int64))


def _ambiguous(text: str, ids: pl.Series) -> Text:
    return Text(
        f"{len(ids)} projects are named '{text}'. Use an id: {listed(ids)}.",
        f"有 {len(ids)} 个项目名为“{text}”，请改用项目编号：{listed(ids).zh}。",
    )


def _unknown(text: str, projects: pl.DataFrame) -> Text:
    labels = [*projects["id"], *projects["name"]]
    nearest = process.extractOne(text, labels, processor=utils.default_process)
    project, name = projects.select("id", "name").row(nearest[2] % len(projects) if nearest else 0)
    return Text(
        f"No project has the id or name '{text}'. The nearest is '{name}', with id {project}.",
        f"没有编号或名称为“{text}”的项目。最接近的是“{name}”，编号 {project}。",
    )
