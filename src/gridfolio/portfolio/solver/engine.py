"""HiGHS on plain arrays. Run as a script, it solves one model in a process that can be killed at a deadline.

It imports nothing of Gridfolio, so that such a process starts quickly.
"""

import io
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray


class Model(NamedTuple):
    """Maximise ``value @ x`` with ``0 <= x <= most`` and ``lower <= A @ x <= upper``, ``A`` in compressed columns."""

    value: NDArray[np.float64]
    most: NDArray[np.float64]
    integer: NDArray[np.int32]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    starts: NDArray[np.int32]
    rows: NDArray[np.int32]
    entries: NDArray[np.float64]
    offset: float = 0.0


class Report(NamedTuple):
    """What branch and bound knows so far: the columns of its best solution, if any, and a bound on the optimum."""

    taken: list[int] | None
    bound: float
    finished: bool = False


def loaded(model: Model, options: Mapping[str, Any]) -> highspy.Highs:
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {"output_flag": False, **options}.items():
        highs.setOptionValue(name, value)
    sizes = len(model.value), len(model.upper), len(model.entries)
    form = int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize), float(model.offset)
    bounds = np.zeros(len(model.value)), model.most, model.lower, model.upper
    highs.passModel(*sizes, *form, model.value, *bounds, model.starts, model.rows, model.entries, model.integer)
    return highs


def branch_and_bound(
    model: Model,
    start: NDArray[np.float64],
    options: Mapping[str, Any],
    report: Callable[[Report], None],
    stopped: Callable[[], bool],
) -> None:
    """Report each better solution and bound, and the final ones. An empty ``start`` gives no first solution."""
    highs = loaded(model, options)
    if start.size:
        highs.setSolution(start.size, np.arange(start.size, dtype=np.int32), start)
    reported = np.inf

    def taken(solution: Any) -> list[int]:
        return [int(column) for column in np.flatnonzero((np.asarray(solution) > 0.5) & (model.integer > 0))]

    def poll(event: Any) -> None:
        nonlocal reported
        if event.data_out.mip_dual_bound < reported:
            reported = event.data_out.mip_dual_bound
            report(Report(None, reported))
        event.interrupt(stopped())

    highs.cbMipInterrupt.subscribe(poll)
    highs.cbMipImprovingSolution.subscribe(lambda event: report(Report(taken(event.data_out.mip_solution), np.inf)))
    highs.run()
    status, solution = highs.getModelStatus(), highs.getSolution()
    if status == highspy.HighsModelStatus.kInfeasible:
        report(Report(None, -np.inf, finished=True))
    elif status == highspy.HighsModelStatus.kOptimal:
        report(Report(taken(solution.col_value), highs.getInfo().mip_dual_bound, finished=True))
    elif solution.value_valid:
        report(Report(taken(solution.col_value), reported))


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    options, length = json.loads(sys.stdin.buffer.readline())
    arrays = np.load(io.BytesIO(sys.stdin.buffer.read(length)), allow_pickle=False)

    def end_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    model = Model(*(arrays[name] for name in Model._fields))
    branch_and_bound(model, arrays["start"], options, lambda news: print(json.dumps(news), flush=True), lambda: False)


if __name__ == "__main__":
    _serve()
