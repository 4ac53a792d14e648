"""What planners do without a solver: go down the ranking until the money runs out."""

import numpy as np
import polars as pl

from gridfolio.portfolio.case import UNFUNDED, Case, funded
from gridfolio.portfolio.result import Baseline
from gridfolio.portfolio.rules import DEMANDS, of_kind, pairs, projects_with
from gridfolio.portfolio.solver.program import ROUNDING, Ints
from gridfolio.portfolio.tables import used
from gridfolio.portfolio.windows import Windows
from gridfolio.portfolio.wording import described


def down_the_ranking(case: Case) -> Ints:
    """Mandatory projects first, then each by rank in the best year with room. It knows nothing of links or limits."""
    candidates = case.candidates
    unlinked = case.with_rules(case.rules.filter(~of_kind("coexists", "excludes", "limit")))
    windows = Windows(unlinked, candidates.fundable)
    open_ = (windows.timely & (windows.too_large < 0) & ~windows.banned[:, None])[windows.unit]
    projects, starts = windows.starts(np.arange(len(candidates)))
    use = np.stack([case.use(budget, projects, starts) for budget in case.budgets], axis=2)
    preferred = np.argsort(-case.timing(projects, starts), axis=1, kind="stable")
    optional = ~np.isin(projects[:, 0], projects_with(case.rules, *DEMANDS))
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


def broken_rules(case: Case, rules: pl.DataFrame, schedule: Ints) -> pl.DataFrame:
    """The links, demands and limits among ``rules`` that a schedule does not keep."""
    selected = schedule != UNFUNDED
    finish = np.where(selected, case.finish_year(np.arange(len(schedule)), schedule), -1)
    number, one, other = pairs(rules, "coexists")
    broken = [number[finish[one] != finish[other]]]
    number, one, other = pairs(rules, "excludes")
    broken.append(number[selected[one] & (selected | case.candidates.built)[other]])
    number, target, source = pairs(rules, "precedes")
    in_time = finish[source] + case.settings.wait_years * case.yearly <= case.first_year + schedule[target]
    broken.append(np.setdiff1d(number[selected[target]], number[selected[source] & in_time]))
    number, _, other = pairs(rules, *DEMANDS)
    demands = rules.filter(of_kind(*DEMANDS))
    broken.append(np.setdiff1d(demands["number"].filter(~selected[demands["project"]]), number[selected[other]]))
    going = rules.filter(kind="under_way")
    projects = going["project"].to_numpy()
    paused = (schedule[projects] > 0) & ~(finish[projects] <= case.candidates.need_year[projects])
    broken.append(going["number"].to_numpy()[paused])
    for rule, index in rules.filter(kind="limit").select("number", "limit").iter_rows():
        limit = case.limits[index]
        if limit.sign * (used(case, limit, schedule) - limit.bound) > 0:
            broken.append(np.array([rule]))
    return rules.filter(np.isin(rules["number"], np.concatenate(broken)))
