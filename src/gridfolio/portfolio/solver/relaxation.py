"""The linear relaxation: a bound on any plan's value, a price for each row, and a guide for rounding."""

from dataclasses import dataclass

import highspy
import numpy as np
from scipy import sparse

from gridfolio.portfolio.solver.branching import power_of_two, scaled
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.engine import Model, loaded
from gridfolio.portfolio.solver.program import Floats, Program

DIRECT_COLUMNS = 8000
"""Above this, the simplex method is slow on the whole program, since every pivot visits every column."""
GROUPS = 64
MOST_ROUNDS = 200
OVERDRAFT_PRICE = 1e3
"""What overdrawing a whole resource costs in the master program, as a multiple of all the value there is."""


@dataclass(frozen=True)
class Relaxation:
    shares: Floats
    """How much of its unit each column takes."""
    prices: Floats
    """For each row."""
    reduced: Floats
    """Each column's value, less the price of what it uses."""
    bound: float


def priced(program: Program, prices: Floats, shares: Floats) -> Relaxation:
    """The Lagrangian bound, which holds for any prices, however inexact the solver that gave them."""
    prices = np.maximum(prices, 0)
    reduced = program.value - program.matrix.T @ prices
    return Relaxation(shares, prices, reduced, float(prices @ program.bounds + program.most(reduced).sum()))


def relax(program: Program, clock: Clock, tolerance: float) -> Relaxation | None:
    """None if it has no solution, or if time ran out first."""
    if program.columns > DIRECT_COLUMNS and program.shared:
        return _decomposed(program, clock, tolerance)
    return _Simplex(program).solve(program.value, clock)


class _Simplex:
    """One program under changing values, each solve starting from the last."""

    def __init__(self, program: Program) -> None:
        self.scaled = scaled(program, integer=False)
        self.highs = loaded(self.scaled.model, {})

    def solve(self, value: Floats, clock: Clock) -> Relaxation | None:
        problem, highs = self.scaled, self.highs
        factor = power_of_two(np.abs(value).max(), 2**16)
        highs.changeColsCost(len(problem.columns), np.arange(len(problem.columns)), value[problem.columns] * factor)
        highs.setOptionValue("time_limit", highs.getRunTime() + clock.left)
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        solution = highs.getSolution()
        prices = np.asarray(solution.row_dual)[: len(problem.row_scales)] * problem.row_scales / factor
        return priced(problem.program, prices, problem.shares(np.asarray(solution.col_value)))


def _decomposed(program: Program, clock: Clock, tolerance: float) -> Relaxation | None:
    """Dantzig-Wolfe decomposition: groups of units answer the resources' prices, and a master mixes their answers."""
    shared, links = program.shared, program.by_row[program.shared :]
    linked = np.flatnonzero(np.isin(program.unit, program.unit[links.indices]))
    unit = np.unique(program.unit[linked], return_inverse=True)[1]
    value = program.value[linked]
    among_links = Program(
        unit, program.slot[linked], value, value, links[:, linked].tocsc(), program.bounds[shared:], 0
    )
    simplex = _Simplex(among_links) if linked.size else None
    group = (program.component % GROUPS)[program.unit]
    master = _Master(program)
    answers: list[sparse.csc_array] = []
    prices, best = np.zeros(shared), None
    for _ in range(MOST_ROUNDS):
        net = program.value - program.resources.T @ prices
        shares, link_prices = program.indicator(program.best(net)), np.zeros(links.shape[0])
        if simplex:
            answer = simplex.solve(net[linked], clock)
            if answer is None:
                break
            shares[linked], link_prices = answer.shares, answer.prices
        latest = priced(program, np.concatenate([prices, link_prices]), shares)
        best = latest if best is None or latest.bound < best.bound else best
        taken = np.flatnonzero(shares > 1e-9)
        answers.append(sparse.csc_array((shares[taken], (taken, group[taken])), (program.columns, GROUPS)))
        reached, prices, weights = master.mix(answers[-1])
        if best.bound - reached <= tolerance * abs(reached) or not clock.left:
            break
    if best is None:
        return None
    return priced(program, best.prices, sparse.hstack(answers) @ weights)


class _Master:
    def __init__(self, program: Program) -> None:
        self.program, shared = program, program.shared
        self.scales = np.maximum(program.scales[:shared], abs(program.resources).sum(axis=1) / 1e3)
        self.total = float(program.most(np.abs(program.value)).sum()) or 1.0
        overdrafts = Model(
            np.full(shared, -OVERDRAFT_PRICE),
            np.full(shared, np.inf),
            np.zeros(shared, np.int32),
            np.concatenate([np.full(shared, -np.inf), np.ones(GROUPS)]),
            np.concatenate([program.bounds[:shared] / self.scales, np.ones(GROUPS)]),
            np.arange(shared + 1, dtype=np.int32),
            np.arange(shared, dtype=np.int32),
            -np.ones(shared),
        )
        self.highs = loaded(overdrafts, {"dual_feasibility_tolerance": 1e-9})

    def mix(self, answers: sparse.csc_array) -> tuple[float, Floats, Floats]:
        """Add an answer from each group. Return the best mix's value, the prices that it implies and its weights."""
        program, highs = self.program, self.highs
        use = sparse.diags_array(1 / self.scales) @ (program.resources @ answers)
        new = sparse.vstack([use, sparse.eye_array(GROUPS)], format="csc")
        value = answers.T @ program.value / self.total
        highs.addCols(
            GROUPS, value, np.zeros(GROUPS), np.full(GROUPS, np.inf), new.nnz, new.indptr, new.indices, new.data
        )
        highs.run()
        solution = highs.getSolution()
        prices = np.asarray(solution.row_dual)[: program.shared] * self.total / self.scales
        weights = np.asarray(solution.col_value)[program.shared :]
        return highs.getObjectiveValue() * self.total, np.maximum(prices, 0), weights
