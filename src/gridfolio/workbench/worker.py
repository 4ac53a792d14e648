"""One thread for everything that takes long, so that pages answer meanwhile."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field

from gridfolio.errors import InputError, Problem
from gridfolio.text import Text

_CLOSING_SECONDS = 5
_UNEXPECTED = Text(
    "This failed for a reason that Gridfolio did not foresee. Your decisions are safe. The details are in the window "
    "where the workbench was started.",
    "发生了意外错误，已保存的决定不受影响。详细信息见启动工作台的窗口。",
)


@dataclass(eq=False)
class Task:
    work: Callable[["Task"], None]
    step: str = ""
    """What it is doing now."""
    problems: tuple[Problem, ...] = ()
    """Why it failed, or what it has to remark."""
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    def tell(self, step: str) -> None:
        self.check()
        self.step = step

    def check(self) -> None:
        if self.stop.is_set():
            raise CancelledError

    @property
    def running(self) -> bool:
        """A cancelled task may still be finishing a stage, but nobody waits for it."""
        return not (self.ended.is_set() or self.stop.is_set())


class Worker:
    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        # A stage cannot be interrupted, and must not keep the program from ending.
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def start(self, work: Callable[[Task], None]) -> Task:
        task = Task(work)
        self._tasks.put(task)
        return task

    def close(self) -> None:
        self._tasks.put(None)
        self._thread.join(_CLOSING_SECONDS)

    def _work(self) -> None:
        while task := self._tasks.get():
            try:
                task.check()
                task.work(task)
            except CancelledError:
                pass
            except InputError as error:
                task.problems = error.problems
            except BaseException:  # A panic in a native library is no Exception, and the worker must outlive it.
                logging.getLogger(__name__).exception("A task failed")
                task.problems = (Problem(_UNEXPECTED),)
            finally:
                task.ended.set()
