"""Whether a set of rules admits any plan, decided on the few projects that its demands can reach."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from gridfolio.portfolio.case import Case
from gridfolio.portfolio.formulation import formulate
from gridfolio.portfolio.rules import DEMANDS
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.incumbent import Incumbent
from gridfolio.portfolio.solver.program import Ints, Mask
from gridfolio.portfolio.solver.search import Search
from gridfolio.portfolio.windows import Windows


@dataclass(frozen=True)
class Verdict:
    """A schedule, a proof that there is none, or neither if the search gave up."""

    schedule: Ints | None
    impossible: bool


def reach(case: Case) -> Mask:
    """The projects that a demand or a floor could bring in. Leaving out the others breaks no rule."""
    count, rules = len(case.candidates), case.rules
    wanted = [rules.of(*DEMANDS).project, rules.of(*DEMANDS).pairs()[2]]
    for limit in case.limits_in_force:
        if limit.kind == "floor" and limit.projects is not None:
            wanted.append(limit.projects)
        elif limit.amounts is not None:
            wanted.append(np.flatnonzero(limit.amounts < 0))
    seeds = np.concatenate(wanted)
    _, project, needed = rules.of("coexists", "cluster", "precedes").pairs()
    _, one, other = rules.of("coexists", "cluster").pairs()
    ends = np.concatenate([np.full(len(seeds), count), project, other]), np.concatenate([seeds, needed, one])
    graph = sparse.csr_array((np.ones(len(ends[0])), ends), (count + 1, count + 1))
    return np.isin(np.arange(count), breadth_first_order(graph, count, return_predecessors=False))


def any_plan(case: Case, clock: Clock, search: Callable[[Search], Incumbent]) -> Verdict:
    windows = Windows(case, reach(case))
    if windows.stuck.any():
        return Verdict(None, impossible=True)
    formulation = formulate(windows)
    if formulation.program.plainly_overdrawn:
        return Verdict(None, impossible=True)
    best = search(Search(Incumbent(formulation.program, np.inf), clock))
    return Verdict(None if best.plan is None else formulation.schedule(best.plan), best.bound == -np.inf)
