"""A plan under construction, changed one unit at a time. A change drags along what its links demand."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from gridfolio.portfolio.solver.program import IDLE, ROUNDING, Floats, Ints, Mask, Program

LONGEST_CASCADE = 200
BATCH = 1000


class Draft:
    """``merit`` orders the columns of one unit, and ``ratio`` says which units get resources first."""

    def __init__(self, program: Program, plan: Ints, merit: Floats, ratio: Floats) -> None:
        self.program, self.merit, self.ratio = program, merit, ratio
        self.plan = plan.copy()
        self.room = program.bounds + ROUNDING / 2 * np.abs(program.bounds) - program.load(plan)
        self.held: set[int] = set()
        """Units that no change may touch."""
        self.effort = 1000 + 2 * program.units
        """Steps left for dragging linked units along, which would take quadratic time on a dense web of links."""

    def switch(self, column: int) -> int:
        """Give a column to its unit, whatever that breaks, and return the one that it had."""
        unit = self.program.unit[column]
        old = int(self.plan[unit])
        self.plan[unit] = column
        for row, amount in self._change(old, column).items():
            self.room[row] -= amount
        return old

    def attempt(self, *columns: int, must_gain: bool = True) -> bool:
        """Take these columns and mend the links that they break, or change nothing. No resource is overdrawn more."""
        program = self.program
        undo: list[int] = []
        touched = {int(program.unit[column]) for column in columns}
        before: dict[int, float] = {}
        broken: list[int] = []

        def take(column: int) -> None:
            unit = int(program.unit[column])
            touched.add(unit)
            undo.append(int(self.plan[unit]))
            self.plan[unit] = column
            for row, amount in sorted(self._change(undo[-1], column).items(), reverse=True):
                before.setdefault(row, self.room[row])
                self.room[row] -= amount
                if row >= program.shared and amount > 0 and self.room[row] < 0:
                    broken.append(row)

        for column in columns:
            take(column)
        while broken and len(undo) < LONGEST_CASCADE and self.effort > 0:
            if self.room[broken[-1]] >= 0:
                broken.pop()
                continue
            self.effort -= 1
            remedy = next((column for column in self._remedies(broken[-1], touched) if self.fits(column)), None)
            if remedy is None:
                break
            take(remedy)
        if all(self.room[row] >= min(room, 0) for row, room in before.items()):
            new = self.plan[program.unit[undo]]
            gain = [float((scores[new] - scores[undo]).sum()) for scores in (program.value, program.preference)]
            if not must_gain or gain > [0, 0]:
                return True
        self.plan[program.unit[undo]] = undo
        for row, room in before.items():
            self.room[row] = room
        return False

    def fund_one_of(self, units: Ints) -> None:
        """Fund one of these units with what it needs if that fits, whatever its value, and hold it from now on."""
        program = self.program
        if (program.slot[self.plan[units]] == IDLE).all():
            columns = [column for unit in units for column in range(program.first[unit] + 1, program.first[unit + 1])]
            columns.sort(key=lambda column: -self.merit[column])
            any(self.fits(column) and self.attempt(column, must_gain=False) for column in columns)
        self.held.update(units[program.slot[self.plan[units]] != IDLE].tolist())

    def repair(self) -> bool:
        """Mend every broken row at the least loss of merit that one change at a time can find."""
        program = self.program
        for _ in range(3):
            before = self.plan.copy()
            for row in np.flatnonzero(self.room[program.shared :] < 0) + program.shared:
                for column in self._remedies(int(row), set()):
                    if self.room[row] >= 0:
                        break
                    self.attempt(column, must_gain=False)
            for row in np.flatnonzero(self.room[: program.shared] < 0):
                self._relieve(int(row))
            if (self.room >= 0).all() or (self.plan == before).all():
                break
        return bool((self.room >= 0).all())

    def fill(self) -> None:
        """Fund whatever fits, and move what is funded to a better slot with room, until nothing changes."""
        changed = True
        while changed:
            changed = False
            columns = np.flatnonzero(self._better())
            order = np.lexsort((-self.program.preference[columns], -self.ratio[columns]))
            for column in self._fitting(columns[order]):
                changed |= bool(self._better(column)) and self.fits(column) and self.attempt(column)

    def exchange(self, tries: int) -> bool:
        """Give a unit a better slot by moving one other, or by dropping one with a lower ratio. Say if any gained."""
        program, changed = self.program, False
        use = program.resources.toarray()
        gain = program.value - program.value[self.plan[program.unit]]
        wanted = np.flatnonzero(self._better())
        stale = True
        for column in wanted[np.argsort(-gain[wanted], kind="stable")][:tries]:
            if stale:
                current = self.plan[program.unit]
                gain, change = program.value - program.value[current], use - use[:, current]
                protected = np.where(program.slot == IDLE, self.ratio[current], -np.inf)
                stale = False
            room = self.room[: program.shared] - change[:, column]
            if gain[column] <= 0 or (room >= 0).all():
                continue
            partners = np.flatnonzero(change[room.argmin()] <= room.min())
            partners = partners[(gain[partners] > -gain[column]) & (protected[partners] <= self.ratio[column])]
            partners = partners[(change[:, partners] <= room[:, None]).all(axis=0)]
            partners = partners[program.unit[partners] != program.unit[column]]
            best = partners[np.argsort(-gain[partners], kind="stable")][:5]
            stale = any(self.attempt(partner, column) for partner in best)
            changed |= stale
        return changed

    def _better(self, columns: slice | int = slice(None)) -> Mask:
        value, preference = self.program.value, self.program.preference
        current = self.plan[self.program.unit[columns]]
        tied = (value[columns] == value[current]) & (preference[columns] > preference[current])
        return np.asarray((value[columns] > value[current]) | tied)

    def _change(self, old: int, new: int) -> dict[int, float]:
        matrix = self.program.matrix
        change: dict[int, float] = {}
        for column, sign in ((new, 1), (old, -1)):
            span = slice(matrix.indptr[column], matrix.indptr[column + 1])
            for row, amount in zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True):
                change[row] = change.get(row, 0.0) + sign * amount
        return change

    def fits(self, column: int) -> bool:
        unit, shared = self.program.unit[column], self.program.shared
        change = self._change(self.plan[unit], column).items()
        return unit not in self.held and all(amount <= max(self.room[row], 0) for row, amount in change if row < shared)

    def _fitting(self, columns: Ints) -> Iterator[int]:
        """The columns that the resources had room for a moment ago, which spares a look at most of them."""
        for begin in range(0, len(columns), BATCH):
            batch, rows = columns[begin : begin + BATCH], self.program.resources if self.effort else self.program.matrix
            change = sparse.coo_array(rows[:, batch] - rows[:, self.plan[self.program.unit[batch]]])
            yield from np.delete(batch, change.col[change.data > np.maximum(self.room[change.row], 0)]).tolist()

    def _remedies(self, row: int, touched: set[int]) -> list[int]:
        """The columns that would ease a link row, best first."""
        program, rows = self.program, self.program.by_row
        span = slice(rows.indptr[row], rows.indptr[row + 1])
        entries = dict(zip(rows.indices[span].tolist(), rows.data[span].tolist(), strict=True))
        losses = [
            (self.merit[self.plan[unit]] - self.merit[column], column)
            for unit in set(program.unit[rows.indices[span]].tolist()) - touched - self.held
            for column in range(program.first[unit], program.first[unit + 1])
            if entries.get(column, 0) < entries.get(self.plan[unit], 0)
        ]
        return [column for _, column in sorted(losses)]

    def _relieve(self, row: int) -> None:
        program = self.program
        use, current = program.by_row[[row]].toarray()[0], self.plan[program.unit]
        columns = np.flatnonzero(use < use[current])
        loss = (self.merit[current] - self.merit)[columns] / (use[current] - use)[columns]
        for column in self._fitting(columns[np.lexsort((-program.preference[columns], loss))]):
            if self.room[row] >= 0:
                return
            if use[column] < use[self.plan[program.unit[column]]] and self.fits(column):
                self.attempt(column, must_gain=False)
