"""What planners do without a solver: go down the ranking until the money runs out."""

import numpy as np

from gridfolio.portfolio.case import UNFUNDED, Case, funded
from gridfolio.portfolio.result import Baseline
from gridfolio.portfolio.rules import DEMANDS, Rules
from gridfolio.portfolio.solver.program import ROUNDING, Ints
from gridfolio.portfolio.tables import used
from gridfolio.portfolio.windows import Windows
from gridfolio.portfolio.wording import described


def down_the_ranking(case: Case) -> Ints:
    """Mandatory projects first, then each by rank in the best year with room. It knows nothing of links or limits."""
    candidates = case.candidates
    unlinked = case.with_rules(case.rules - case.rules.of("coexists", "excludes", "limit"))
    windows = Windows(unlinked, candidates.fundable)
    open_ = (windows.timely & (windows.too_large < 0) & ~windows.banned[:, None])[windows.unit]
    projects, starts = windows.starts(np.arange(len(candidates)))
    use = np.stack([case.use(budget, projects, starts) for budget in case.budgets], axis=2)
    preferred = np.argsort(-case.timing(projects, starts), axis=1, kind="stable")
    optional = ~np.isin(projects[:, 0], case.rules.of(*DEMANDS).project)
    room = windows.bounds * (1 + ROUNDING)
    schedule = np.full(len(candidates), UNFUNDED)
    order = np.lexsort((candidates.table["rank"].to_numpy(), optional))
    for batch in np.array_split(order, 1 + len(order) // 1000):
        for project in batch[(open_[batch] & (use[batch] <= room).all(axis=2)).any(axis=1)].tolist():
            for start in preferred[project].tolist():
                if open_[project, start] and (left := room - use[project, start]).min() >= 0:
                    schedule[project], room = start, left
                    break
    return schedule


def baseline_of(case: Case, schedule: Ints) -> Baseline:
    projects, starts = funded(schedule)
    return Baseline(
        float(case.earned(projects, starts).sum()),
        sum(used(case, budget, schedule) for budget in case.budgets),
        len(projects),
        described(case, broken_rules(case, case.rules, schedule)),
    )


def broken_rules(case: Case, rules: Rules, schedule: Ints) -> Rules:
    """The links, demands and limits among ``rules`` that a schedule does not keep."""
    selected = schedule != UNFUNDED
    finish = np.where(selected, case.finish_year(np.arange(len(schedule)), schedule), -1)
    _, project, other = rules.pairs()
    funded_itself = selected[rules.project]
    in_time = finish[other] + case.settings.wait_years * case.yearly <= case.first_year + schedule[project]
    paused = (schedule > 0) & ~(finish <= case.candidates.need_year)
    exceeded = [
        limit.kind != "budget" and limit.sign * (used(case, limit, schedule) - limit.bound) > 0 for limit in case.limits
    ]
    return rules[
        (rules.are("coexists") & rules.any_other(finish[project] != finish[other]))
        | (rules.are("excludes") & funded_itself & rules.any_other((selected | case.candidates.built)[other]))
        | (rules.are("precedes") & funded_itself & ~rules.any_other(selected[other] & in_time))
        | (rules.are(*DEMANDS) & ~rules.touching(selected))
        | (rules.are("under_way") & paused[rules.project])
        | (rules.are("limit") & np.array(exceeded)[rules.limit])
    ]
