"""Parts of a program that are small enough to solve outright, and likely to hold a better plan."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gridfolio.portfolio.solver.program import Ints, Mask, Program
from gridfolio.portfolio.solver.relaxation import Relaxation

COLUMNS = 150


def neighbourhoods(program: Program, relaxation: Relaxation) -> Iterator[Callable[[Ints, Mask], Mask]]:
    """An endless, seeded sequence. Each takes a plan and the promising columns, and gives the columns to allow."""
    random = np.random.default_rng(0)
    for turn in itertools.count():
        yield partial(_marginal, program, relaxation, random, turn)


def _marginal(program, relaxation, random, turn, plan, promising):
    current = plan[program.unit]
    loss = relaxation.reduced[current] - relaxation.reduced
    size = np.maximum(program.size, program.size[current]) + 1e-12
    key = np.maximum(loss, 0) / size * random.lognormal(0, min(turn, 2) * 0.7, program.columns)
    key[relaxation.shares > 1e-6] = -1 + random.random(np.count_nonzero(relaxation.shares > 1e-6))
    key[plan] = np.inf
    key[~promising] = np.inf
    allowed = np.zeros(program.columns, bool)
    allowed[np.argsort(key, kind="stable")[:COLUMNS]] = True
    allowed[plan] = True
    return allowed
