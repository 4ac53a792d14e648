"""Branch and bound on a program: scaled for HiGHS, and stopped from outside it."""

import io
import json
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from gridfolio.portfolio.solver import engine
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.engine import Model, Report
from gridfolio.portfolio.solver.program import IDLE, Floats, Ints, Mask, Program

NEGLIGIBLE = 1e-8
"""Entries below this share of their row mislead HiGHS. They are relaxed away, and the exact recheck catches them."""
BRIEF_OPTIONS = {
    "mip_allow_restart": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_detect_symmetry": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pscost_minreliable": 0,
}
"""What takes HiGHS longer than a brief search is worth."""


class Effort(NamedTuple):
    """A ``brief`` search runs here. Any other can overrun whatever limit HiGHS is given, so it gets its own process."""

    nodes: int | None
    brief: bool = False


class Step(NamedTuple):
    plan: Ints | None
    """Not yet rechecked."""
    bound: float
    finished: bool


@dataclass(frozen=True)
class Scaled:
    """A program as HiGHS takes it: without idle columns, and with every number in a moderate range."""

    program: Program
    model: Model
    columns: Ints
    value_scale: float
    row_scales: Floats

    def shares(self, solution: Floats) -> Floats:
        """A solution of the model, as the share of its unit that each column of the program takes."""
        program = self.program
        shares = np.zeros(program.columns)
        shares[self.columns] = solution[: len(self.columns)]
        rest = 1 - np.bincount(program.unit, shares)
        return np.where(program.slot == IDLE, rest[program.unit], shares)

    def plan(self, taken: list[int]) -> Ints:
        return self.program.best(self.shares(np.bincount(taken, minlength=len(self.columns)).astype(float)))


def power_of_two(largest: Any, target: float) -> Any:
    """The factor that brings ``largest`` near ``target`` without rounding anything."""
    return np.exp2(np.floor(np.log2(target / np.where(largest > 0, largest, target))))


def scaled(program: Program, *, integer: bool | Mask = True, elastic: Ints | None = None) -> Scaled:
    """With ``elastic`` rows, the objective is instead to exceed them by as little as possible in all."""
    columns = np.flatnonzero(program.slot != IDLE)
    row_scales = np.ones(len(program.bounds))
    row_scales[: program.shared] = power_of_two(program.scales[: program.shared], 2**12)
    matrix = program.matrix[:, columns]
    negligible = np.abs(matrix.data) < NEGLIGIBLE * program.scales[matrix.indices]
    relief = np.bincount(matrix.indices, np.maximum(-matrix.data, 0) * negligible, len(row_scales))
    matrix.data = np.where(negligible, 0, matrix.data * row_scales[matrix.indices])
    matrix.eliminate_zeros()

    unit = program.unit[columns]
    required = program.slot[program.first[:-1]] != IDLE
    choosing = np.flatnonzero(required | (np.bincount(unit, minlength=program.units) > 1))
    one_each = sparse.csr_array((np.ones(len(unit)), (unit, np.arange(len(unit)))), (program.units, len(unit)))
    matrix = sparse.vstack([matrix, one_each[choosing]], format="csc")
    lower = np.concatenate([np.full(len(row_scales), -np.inf), np.where(required[choosing], 1.0, -np.inf)])
    upper = np.concatenate([(program.bounds + relief) * row_scales, np.ones(len(choosing))])

    value = program.value[columns]
    if elastic is not None:
        excess = sparse.csc_array(
            (-np.ones(len(elastic)), (elastic, np.arange(len(elastic)))), (len(upper), len(elastic))
        )
        matrix = sparse.hstack([matrix, excess], format="csc")
        value = np.concatenate([np.zeros(len(columns)), -1 / row_scales[elastic]])
    value_scale = float(power_of_two(np.abs(value).max(initial=0), 2**16))
    binary = np.arange(len(value)) < len(columns)
    model = Model(
        value * value_scale,
        np.where(binary, 1.0, np.inf),
        np.pad(np.broadcast_to(integer, program.columns)[columns], (0, len(value) - len(columns))).astype(np.int32),
        lower,
        upper,
        matrix.indptr.astype(np.int32),
        matrix.indices.astype(np.int32),
        matrix.data,
    )
    return Scaled(program, model, columns, value_scale, row_scales)


def branch(
    problem: Scaled, start: Ints | None, clock: Clock, effort: Effort, gap: float, offset: float = 0
) -> Iterator[Step]:
    """Search until a plan is within ``gap`` of the bound, both counting an ``offset`` of value held elsewhere."""
    model = problem.model._replace(offset=offset * problem.value_scale)
    first = np.empty(0) if start is None else problem.program.indicator(start)[problem.columns]
    options: dict[str, Any] = {"mip_rel_gap": min(gap, 1e9), "mip_abs_gap": 1e-9, "time_limit": clock.left}
    options |= {"mip_max_nodes": effort.nodes} if effort.nodes else {}
    if effort.brief:
        found: list[Report] = []
        engine.branch_and_bound(model, first, options | BRIEF_OPTIONS, found.append, lambda: not clock.left)
        reports = iter(found[-1:])
    else:
        reports = _in_process_of_its_own(model, first, options, clock)
    for taken, bound, finished in reports:
        yield Step(None if taken is None else problem.plan(taken), bound / problem.value_scale, finished)


def least_excess(program: Program, rows: int, start: Ints, clock: Clock) -> Ints:
    """The plan that exceeds the first ``rows`` by the least in all, and keeps the others as ``start`` does."""

    def excess(plan: Ints) -> float:
        if (program.violated(plan) >= rows).any():
            return np.inf
        return float((program.load(plan) - program.bounds)[:rows].clip(0).sum())

    plans = [start]
    if program.columns > program.units:
        problem = scaled(program, elastic=np.arange(rows))
        for effort in [Effort(200, brief=True)] * (program.columns <= 2000) + [Effort(2000)]:
            steps = list(branch(problem, None, clock, effort, gap=1e-4))
            plans += [step.plan for step in steps if step.plan is not None]
            if any(step.finished for step in steps):
                break
    return min(plans, key=excess)


def _in_process_of_its_own(model: Model, start: Floats, options: Mapping[str, Any], clock: Clock) -> Iterator[Report]:
    arrays = io.BytesIO()
    np.savez(arrays, start=start, **model._asdict())
    request = json.dumps([options, arrays.tell()]).encode() + b"\n" + arrays.getvalue()
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    command = [sys.executable, "-P", engine.__file__]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)

    def converse() -> None:
        assert process.stdin and process.stdout
        with suppress(OSError), process.stdin, process.stdout:
            process.stdin.write(request)
            process.stdin.flush()
            for line in process.stdout:
                lines.put(line)
        lines.put(b"")

    reader = threading.Thread(target=converse, daemon=True)
    reader.start()
    try:
        while clock.left:
            with suppress(queue.Empty):
                line = lines.get(timeout=0.05)
                if not line.endswith(b"\n"):
                    return
                yield Report(*json.loads(line))
    finally:
        process.kill()
        process.wait()
        reader.join()
