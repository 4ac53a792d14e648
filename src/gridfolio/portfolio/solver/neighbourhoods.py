"""Parts of a program that are small enough to solve, and likely to hold a better plan. Each is a mask of columns."""

import numpy as np

from gridfolio.portfolio.solver.program import IDLE, Floats, Ints, Mask, Program
from gridfolio.portfolio.solver.simplex import Relaxation


def core(program: Program, relaxation: Relaxation, count: int) -> Mask:
    """The columns that the relaxation takes, and those that it most nearly took."""
    taken = relaxation.shares > 1e-6
    return _nearest(taken, _regret(program, relaxation, program.best(relaxation.shares)), count)


def around(
    program: Program, relaxation: Relaxation, plan: Ints, eligible: Mask, count: int, random: np.random.Generator
) -> Mask:
    """A plan's columns, and a random draw of the eligible ones that favours those which cost least to switch to."""
    regret = _regret(program, relaxation, plan) * (relaxation.shares <= 1e-6)
    regret = (regret + 0.02 * np.median(regret)) * random.lognormal(0, 1, program.columns)
    return _nearest(program.indicator(plan) > 0, np.where(eligible, regret, np.inf), count)


def between_slots(program: Program, plan: Ints, slots: list[int]) -> Mask:
    """The moves from one of these slots to another."""
    inside = np.isin(program.slot, slots)
    return inside & inside[plan][program.unit]


def slot_groups(program: Program) -> list[list[int]]:
    """Neighbouring slots in pairs, with and without the choice of not funding, and then all slots."""
    slots = list(range(int(program.slot.max()) + 1))
    pairs = [[slot, slot + 1] for slot in slots[:-1]]
    return [*pairs, *([IDLE, *pair] for pair in pairs), [IDLE, *slots]]


def _nearest(taken: Mask, distance: Floats, count: int) -> Mask:
    distance = np.where(taken, np.inf, distance)
    nearest = np.argsort(distance, kind="stable")[:count]
    allowed = taken.copy()
    allowed[nearest[distance[nearest] < np.inf]] = True
    return allowed


def _regret(program: Program, relaxation: Relaxation, plan: Ints) -> Floats:
    """What switching to a column would lose, for the size of its unit.

    Links' prices put many columns at no loss, so the loss without them counts a little too.
    """
    net = program.value - program.resources.T @ relaxation.prices[: program.shared]
    current = plan[program.unit]
    loss = (relaxation.reduced[current] - relaxation.reduced).clip(0) + 0.1 * np.abs(net[current] - net)
    return np.asarray(loss / (program.most(program.size)[program.unit] + 1e-12))
