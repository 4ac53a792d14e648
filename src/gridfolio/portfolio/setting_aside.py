"""Nothing inferred may make a plan impossible: the weakest inferences are set aside until one exists."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gridfolio.portfolio.case import UNFUNDED, Case
from gridfolio.portfolio.feasibility import Verdict, any_plan, reach
from gridfolio.portfolio.formulation import formulate
from gridfolio.portfolio.rules import NONE, Rules
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.draft import Draft
from gridfolio.portfolio.solver.incumbent import Incumbent
from gridfolio.portfolio.solver.program import Ints, Mask
from gridfolio.portfolio.solver.search import Search
from gridfolio.portfolio.windows import Windows

MOST_TRIALS = 60
"""For each kind of inference. After that, a batch that fails is set aside whole."""
MOST_REARRANGED = 3000
"""Among more demands than this, packing them greedily loses too little to be worth a search."""


def made_possible(case: Case, clock: Clock, *, sketch: bool = False) -> tuple[Case, Verdict]:
    """The case less the inferences that cannot hold, with a schedule. Failing that, its declared rules alone."""
    declared, trial = case.rules - case.rules.inferred, Search.glance if sketch else Search.probe
    if case.rules.inferred and (verdict := any_plan(case, clock, trial)).schedule is not None:
        return case, verdict
    verdict = any_plan(case.with_rules(declared), clock, Search.probe if sketch else Search.run)
    if verdict.schedule is None or not case.rules.inferred:
        return case.with_rules(declared), verdict

    kept, suspects = _Kept(case, clock, trial, declared, verdict.schedule), _consistent(case)
    if len(suspects) == len(case.rules.inferred) or not kept.admits(suspects):
        # When money is short, a mandatory class yields before a link: a station is no use without its lines.
        kept.add_by_halves(suspects - suspects.of("mandatory", "under_way"))
        demands = suspects.of("mandatory")
        kept.add_greedily(demands if sketch or len(demands) > MOST_REARRANGED else kept.add_longest_run(demands))
        kept.add_by_halves(suspects.of("under_way"), 1 if sketch else MOST_TRIALS)
    case = replace(case, rules=kept.rules, set_aside=case.set_aside + (case.rules - kept.rules))
    return case, Verdict(kept.schedule, impossible=False)


def _consistent(case: Case) -> Rules:
    """The inferences, strongest first, less the weakest in each web of projects that fails even on its own.

    Such webs take their inferences back one at a time, all webs at once.
    """
    web, inferred = case.rules.webs(len(case.candidates)), case.rules.inferred
    inferred = inferred[np.lexsort((-case.candidates.priority[inferred.project], -inferred.confidence))]

    def stuck_webs(rules: Rules, among: Mask) -> Mask:
        windows = Windows(case.with_rules(rules[among[rules.project] | (rules.project == NONE)]), among)
        return np.isin(web, web[windows.stuck[windows.unit]])

    waiting = inferred[stuck_webs(case.rules, np.isin(web, web[reach(case)]))[inferred.project]]
    rules, dropped = case.rules - waiting, waiting[:0]
    for _ in range(MOST_TRIALS):
        if not waiting:
            break
        turn = waiting[np.unique(web[waiting.project], return_index=True)[1]]
        failed = turn[stuck_webs(rules + turn, np.isin(web, web[turn.project]))[turn.project]]
        rules, dropped, waiting = rules + (turn - failed), dropped + failed, waiting - turn
    return inferred - dropped


@dataclass
class _Kept:
    """A growing set of rules, with a schedule that keeps them all."""

    case: Case
    clock: Clock
    trial: Callable[[Search], Incumbent]
    rules: Rules
    schedule: Ints

    def admits(self, more: Rules) -> bool:
        """Add these rules if a plan that keeps them is soon found."""
        if more:
            found = any_plan(self.case.with_rules(self.rules + more), self.clock, self.trial).schedule
            if found is None:
                return False
            self.rules, self.schedule = self.rules + more, found
        return True

    def add_by_halves(self, suspects: Rules, most_trials: int = MOST_TRIALS) -> None:
        """Add those that a plan can keep, strongest first, halving each batch that fails."""
        reached = suspects.touching(reach(self.case.with_rules(self.rules + suspects)))
        self.rules += suspects[~reached]
        batches, trials = [suspects[reached]], 0
        while batches:
            batch, trials = batches.pop(), trials + 1
            if not self.admits(batch) and len(batch) > 1 and trials < most_trials:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]

    def add_longest_run(self, demands: Rules) -> Rules:
        """Add as many of the first demands as any arrangement has room for, and return the others."""
        too_many = len(demands) + 1
        while too_many > 1:
            count = too_many // 2
            if self.admits(demands[:count]):
                demands, too_many = demands[count:], too_many - count
            else:
                too_many = count
        return demands

    def add_greedily(self, demands: Rules) -> None:
        """Add each demand that fits into the schedule as it stands."""
        if not demands:
            return
        case = self.case.with_rules(self.rules)
        formulation = formulate(Windows(case, reach(case.with_rules(self.rules + demands))))
        program = formulation.program
        draft = Draft(program, formulation.nearest_plan(self.schedule), program.value, program.value)
        for demand in demands:
            draft.fund_one_of(formulation.units_of([demand.project, *demand.others]))
        if not program.violated(draft.plan).size:
            self.schedule = formulation.schedule(draft.plan)
        self.rules += demands[demands.touching(self.schedule != UNFUNDED)]
