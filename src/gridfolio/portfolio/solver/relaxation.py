"""The linear relaxation of a program of any size.

On a large one every pivot of the simplex method visits every column, so it is decomposed instead (Dantzig and Wolfe):
groups of units answer the resources' prices, and a small master program mixes their answers and sets new prices.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.engine import Model, loaded
from gridfolio.portfolio.solver.program import Floats, Mask, Program
from gridfolio.portfolio.solver.simplex import Relaxation, Simplex, priced

DIRECT_COLUMNS = 8000
GROUPS = 128
MOST_ROUNDS = 200
FIRST_STEP = 0.003
"""How far a resource's worth may move in one round, as a share of all the value there is."""
LONGEST_STEP = 1e4


def relax(program: Program, clock: Clock, tolerance: float) -> Relaxation | None:
    """The bound is within ``tolerance`` of the relaxation's optimum. None if time ran out before there was one."""
    largest_web = np.bincount(program.component[program.unit]).max()
    if program.columns <= DIRECT_COLUMNS or 2 * largest_web > program.columns or not program.shared:
        return Simplex(program).solve(program.value, clock)

    shared, links = program.shared, program.by_row[program.shared :]
    linked = np.isin(program.unit, program.unit[links.indices])
    among_links = _part(program, linked)
    among_links = replace(among_links, matrix=among_links.matrix[shared:], bounds=among_links.bounds[shared:], shared=0)
    simplex = Simplex(among_links) if linked.any() else None
    group = (program.component % GROUPS)[program.unit]
    master = _Master(program)
    answers: list[sparse.csc_array] = []
    prices, best, step = _sample_prices(program, clock), None, FIRST_STEP
    for _ in range(MOST_ROUNDS):
        net = program.value - program.resources.T @ prices
        shares, link_prices = program.indicator(program.best(net)), np.zeros(links.shape[0])
        if simplex:
            if (answer := simplex.solve(net[linked], clock)) is None:
                break
            if answer.bound == -np.inf:
                return replace(priced(program, np.zeros(len(program.bounds)), shares), bound=-np.inf)
            shares[linked], link_prices = answer.shares, answer.prices
        latest = priced(program, np.concatenate([prices, link_prices]), shares)
        best = latest if best is None or latest.bound < best.bound else best
        taken = np.flatnonzero(shares > 1e-9)
        answers.append(sparse.csc_array((shares[taken], (taken, group[taken])), (program.columns, GROUPS)))
        master.add(answers[-1])
        reached, prices, weights, held_back = master.mix(best.prices[:shared], step)
        settled = best.bound - reached <= tolerance * abs(reached)
        if (settled and not held_back) or step > LONGEST_STEP or best.bound < program.least_worth or not clock.left:
            break
        if settled or (held_back and best is latest and len(answers) > 1):
            step *= 2
    return best and priced(program, best.prices, sparse.hstack(answers) @ weights)


def _part(program: Program, columns: Mask) -> Program:
    """Whole webs of linked units, with their link rows and all the resources."""
    matrix = program.matrix[:, np.flatnonzero(columns)]
    rows = np.union1d(np.arange(program.shared), matrix.indices)
    unit = np.unique(program.unit[columns], return_inverse=True)[1]
    value = program.value[columns]
    return Program(unit, program.slot[columns], value, value, matrix[rows], program.bounds[rows], program.shared)


def _sample_prices(program: Program, clock: Clock) -> Floats:
    """A first guess from a sample of the webs. Larger webs are likelier to be drawn, and count for less when drawn."""
    size = np.bincount(program.component, program.most(program.size)) + 1e-12
    chance = np.minimum(1, size / size.sum() * len(size) * DIRECT_COLUMNS / 4 / program.columns)
    web = program.component[program.unit]
    drawn = (np.random.default_rng(0).random(len(size)) < chance)[web]
    if not drawn.any():
        return np.zeros(program.shared)
    sample, weight = _part(program, drawn), 1 / chance[web[drawn]]
    matrix = sparse.vstack([sample.resources * weight, sample.by_row[sample.shared :]], format="csc")
    relaxation = Simplex(replace(sample, matrix=matrix)).solve(sample.value * weight, clock)
    return relaxation.prices[: program.shared] if relaxation else np.zeros(program.shared)


class _Master:
    """Its first columns buy and sell each resource near the best prices so far, which keeps prices from swinging."""

    def __init__(self, program: Program) -> None:
        self.program, shared = program, program.shared
        self.scales = np.maximum(program.scales[:shared], abs(program.resources).sum(axis=1) / 1e3)
        self.total = float(program.most(np.abs(program.value)).sum()) or 1.0
        trades = Model(
            np.zeros(2 * shared),
            np.full(2 * shared, np.inf),
            np.zeros(2 * shared, np.int32),
            np.concatenate([np.full(shared, -np.inf), np.ones(GROUPS)]),
            np.concatenate([program.bounds[:shared] / self.scales, np.ones(GROUPS)]),
            np.arange(2 * shared + 1, dtype=np.int32),
            np.tile(np.arange(shared, dtype=np.int32), 2),
            np.repeat([-1.0, 1.0], shared),
        )
        self.highs = loaded(trades, {"dual_feasibility_tolerance": 1e-9})

    def add(self, answers: sparse.csc_array) -> None:
        use = sparse.diags_array(1 / self.scales) @ (self.program.resources @ answers)
        new = sparse.vstack([use, sparse.eye_array(GROUPS)], format="csc")
        value, bounds = answers.T @ self.program.value / self.total, (np.zeros(GROUPS), np.full(GROUPS, np.inf))
        self.highs.addCols(GROUPS, value, *bounds, new.nnz, new.indptr, new.indices, new.data)

    def mix(self, centre: Floats, step: float) -> tuple[float, Floats, Floats, bool]:
        """The best mix's value, its prices, its weights, and whether the step held those prices back."""
        highs, shared = self.highs, self.program.shared
        worth = centre * self.scales / self.total
        rates = np.concatenate([-(worth + step), np.maximum(worth - step, 0)])
        highs.changeColsCost(2 * shared, np.arange(2 * shared), rates)
        highs.run()
        solution = highs.getSolution()
        prices = np.asarray(solution.row_dual)[:shared] * self.total / self.scales
        traded, weights = np.split(np.asarray(solution.col_value), [2 * shared])
        return highs.getObjectiveValue() * self.total, prices.clip(0), weights, bool((traded[rates != 0] > 1e-9).any())
