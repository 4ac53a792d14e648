"""From a case to its best schedule."""

from collections.abc import Callable
from dataclasses import dataclass

from gridfolio.portfolio.case import Case
from gridfolio.portfolio.formulation import Formulation, formulate
from gridfolio.portfolio.result import Status
from gridfolio.portfolio.setting_aside import made_possible
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.incumbent import Incumbent
from gridfolio.portfolio.solver.program import Ints
from gridfolio.portfolio.solver.search import Search
from gridfolio.portfolio.windows import Windows

DEFAULT_SECONDS = 120
DEFAULT_WORK = 5_000_000
"""Nodes times columns, for the last step of a search with no time limit."""
FIRST_PLAN_SECONDS = 5
"""However short the limit, this long is allowed for meeting the user's demands where no greedy plan does."""
SKETCH_GAP = 0.005


@dataclass(frozen=True)
class Solution:
    windows: Windows
    """Its case is without what was set aside."""
    status: Status
    schedule: Ints | None = None
    gap: float | None = None
    size: int = 0
    """The entries in the program's matrix, which is what solving it takes time for."""

    @property
    def case(self) -> Case:
        return self.windows.case


def seconds_for(case: Case) -> float:
    return case.settings.time_limit or DEFAULT_SECONDS


def prepared(case: Case, clock: Clock, *, sketch: bool = False) -> tuple[Formulation, Ints] | Solution:
    """The program and a valid plan of it, or else the solution that says why there is none."""
    case, verdict = made_possible(case, Clock(max(clock.left, FIRST_PLAN_SECONDS), clock.stop), sketch=sketch)
    if verdict.schedule is None:
        return Solution(Windows.of_all(case), "infeasible" if verdict.impossible else "unknown")
    formulation = formulate(Windows.of_all(case))
    return formulation, formulation.nearest_plan(verdict.schedule)


def solve(
    case: Case, clock: Clock, *, sketch: bool = False, on_progress: Callable[[Solution], None] | None = None
) -> Solution:
    """A ``sketch`` is the quick plan of one scenario among many."""
    if isinstance(ready := prepared(case, clock, sketch=sketch), Solution):
        return ready
    (formulation, start), settings = ready, case.settings
    program = formulation.program

    def solution(best: Incumbent) -> Solution:
        schedule = formulation.schedule(start if best.plan is None else best.plan)
        status: Status = "optimal" if best.proven else "feasible"
        return Solution(formulation.windows, status, schedule, best.gap, program.matrix.nnz)

    def report(best: Incumbent) -> None:
        if on_progress and best.plan is not None:
            on_progress(solution(best))

    if sketch:
        return solution(Search(Incumbent(program, max(settings.gap, SKETCH_GAP)), clock).sketch(start))
    open_ended = settings.time_limit or settings.gap == 0
    nodes = None if open_ended else 1 + DEFAULT_WORK // max(program.columns, 100)
    best = Search(Incumbent(program, settings.gap, report), clock).run(start, nodes)
    best.tidy()
    return solution(best)
