"""A case as an integer program: a column for each unit and slot, and a row for each limit and link."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gridfolio.portfolio.case import UNFUNDED
from gridfolio.portfolio.solver.program import IDLE, Floats, Ints, Program
from gridfolio.portfolio.windows import Windows


@dataclass(frozen=True)
class Formulation:
    windows: Windows
    program: Program
    units: Ints
    """The unit of the windows behind each unit of the program, which leaves out those that cannot be funded."""

    def schedule(self, plan: Ints) -> Ints:
        slots = np.full(self.windows.units, IDLE)
        slots[self.units] = self.program.slot[plan]
        slots = slots[self.windows.unit]
        return np.where(slots == IDLE, UNFUNDED, slots + self.windows.delay)

    def units_of(self, projects: list[int]) -> Ints:
        """The program's units that hold these projects."""
        wanted = self.windows.unit[projects]
        found = np.searchsorted(self.units, wanted)
        return found[np.searchsorted(self.units, wanted, "right") > found]

    def nearest_plan(self, schedule: Ints) -> Ints:
        """The columns closest to a schedule that was made under other rules."""
        windows, program = self.windows, self.program
        slots = np.full(windows.units, IDLE)
        np.maximum.at(slots, windows.unit, np.where(schedule == UNFUNDED, IDLE, (schedule - windows.delay).clip(0)))
        wanted = slots[self.units][program.unit]
        differs = (wanted == IDLE) != (program.slot == IDLE)
        return program.best(-np.where(differs, np.inf, np.abs(program.slot - wanted)))


def formulate(windows: Windows) -> Formulation:
    """For windows with no stuck unit."""
    case, periods = windows.case, windows.case.periods
    open_, required = windows.narrowed
    alive = np.asarray(open_.any(axis=1))
    unit, slot = np.nonzero(np.column_stack([alive & ~required, open_]))
    slot -= 1
    working = np.flatnonzero(slot != IDLE)
    cells = unit[working] * periods + slot[working]
    to_columns = sparse.csr_array((np.ones(len(cells)), (cells, working)), (open_.size, len(unit)))

    links, link_bounds = _link_rows(windows)
    links = links @ to_columns
    needed = np.flatnonzero(links.maximum(0).sum(axis=1) > link_bounds)
    matrix = sparse.vstack([_limit_rows(windows) @ to_columns, links[needed]], format="csc")
    matrix.sort_indices()

    candidates, projects = case.candidates, np.flatnonzero(alive[windows.unit])
    timing = case.timing(*windows.starts(projects))
    value = windows.total(projects, np.nan_to_num(candidates.value[projects, None]) * timing)
    # What earns nothing is still funded, on time, with money to spare: unless the register says that it is worthless.
    worthless = (candidates.basis == "benefit") & (candidates.benefit[projects] <= 0) & (candidates.cost[projects] > 0)
    preference = windows.total(projects, (1 + candidates.priority[projects, None]) * timing)
    preference[windows.unit[projects[worthless]]] -= preference.max(initial=0) + 1

    units, unit = np.unique(unit, return_inverse=True)
    program = Program(
        unit,
        slot,
        value.ravel() @ to_columns,
        preference.ravel() @ to_columns,
        matrix,
        np.concatenate([windows.bounds, link_bounds[needed]]),
        len(windows.bounds),
    )
    return Formulation(windows, program, units)


def _limit_rows(windows: Windows) -> sparse.coo_array:
    """No unit counts for more than a whole floor, or a tiny floor would vanish in the solver's tolerance."""
    uses = windows.uses.tocoo()
    is_floor = np.array([limit.kind == "floor" for limit in windows.case.limits_in_force], bool)
    uses.data = np.where(is_floor[uses.row], np.maximum(uses.data, windows.bounds[uses.row]), uses.data)
    return uses


def _link_rows(windows: Windows) -> tuple[sparse.csr_array, Floats]:
    """Rows over "this unit has started by this slot", which give a tighter relaxation than rows over single starts."""
    periods, needs = windows.case.periods, windows.needs
    open_, required = windows.narrowed
    cells = open_.size

    def ever(units: Ints) -> sparse.csr_array:
        return sparse.eye_array(cells, format="csr")[units * periods + periods - 1]

    # A target that has started by a slot needs a source that started `lag` slots before. Only one row is needed for
    # the slots in which any source would do.
    most_lag = np.full(len(needs.targets), -periods)
    np.maximum.at(most_lag, needs.group, needs.lag)
    slots = np.arange(periods)
    stated = (open_[needs.targets] & (slots - most_lag[:, None] < periods - 1)) | (slots == periods - 1)
    row = np.cumsum(stated).reshape(stated.shape) - 1
    group, slot = np.nonzero(stated)
    targets = sparse.eye_array(cells, format="csr")[needs.targets[group] * periods + slot]
    entry, slot = np.nonzero(stated[needs.group] & (slots >= needs.lag[:, None]))
    source_cells = needs.source[entry] * periods + np.minimum(slot - needs.lag[entry], periods - 1)
    sources = sparse.csr_array((np.ones(len(entry)), (row[needs.group[entry], slot], source_cells)), targets.shape)

    one, other = np.unique(np.sort(windows.rivals, axis=0), axis=1)
    unmet = windows.demands[np.flatnonzero(windows.demands @ required == 0)]
    blocks = [
        (targets - sources, 0.0),
        (ever(one) + ever(other), 1.0),
        (-unmet @ ever(np.arange(windows.units)), -1.0),
    ]
    started_by = sparse.kron(sparse.eye_array(windows.units), np.tri(periods), format="csr")
    rows = sparse.vstack([block for block, _ in blocks], format="csr") @ started_by
    return rows, np.concatenate([np.full(block.shape[0], bound) for block, bound in blocks])
