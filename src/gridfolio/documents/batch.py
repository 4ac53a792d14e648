"""Reading a folder of documents on many cores."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from gridfolio.documents.cache import StudyCache
from gridfolio.documents.findings import Study
from gridfolio.documents.formats import content
from gridfolio.documents.study import READERS, read_study
from gridfolio.errors import InputError
from gridfolio.register import Glossary
from gridfolio.text import Text
from gridfolio.workers import executor

_MOST_IN_FLIGHT = 256
"""Files, and megabytes."""
_SECONDS_TO_NOTICE_A_STOP = 0.2


@dataclass(frozen=True, slots=True)
class Outcome:
    file: Path
    study: Study | Text
    """Its findings, or why it could not be read."""
    remembered: bool = False


@dataclass(frozen=True)
class Batch:
    cache: StudyCache
    glossary: Glossary | None
    scheduler: str | None
    stop: threading.Event

    def read(self, files: list[Path], progress: Callable[[int, int], None]) -> list[Outcome]:
        """An outcome for each file, in order."""
        outcomes: dict[Path, Outcome] = {}
        with closing(self._outcomes(files)) as as_they_come:
            for outcome in as_they_come:
                outcomes[outcome.file] = outcome
                progress(len(outcomes), len(files))
        self.cache.forget_the_rest()
        return [outcomes[file] for file in files]

    def _outcomes(self, files: list[Path]) -> Generator[Outcome, None, None]:
        queue = deque(files)
        while queue:
            # A file that crashes its process takes all those in flight with it. They are tried again one by one.
            suspects = deque[Path]()
            yield from self._until_a_crash(queue, _MOST_IN_FLIGHT, suspects)
            while suspects:
                culprits = deque[Path]()
                yield from self._until_a_crash(suspects, 1, culprits)
                yield from (Outcome(file, _message(content.damaged())) for file in culprits)

    def _until_a_crash(self, queue: deque[Path], most_files: int, lost: deque[Path]) -> Iterator[Outcome]:
        running: dict[Future[Study], tuple[Path, Path, int]] = {}
        with executor(self.scheduler) as pool:
            while running or (queue and not lost):
                if self.stop.is_set():
                    raise CancelledError
                megabytes = sum(size for _, _, size in running.values()) / 2**20
                if queue and not lost and len(running) < most_files and megabytes < _MOST_IN_FLIGHT:
                    file = queue.popleft()
                    try:
                        data = _load(file)
                        entry = self.cache.entry(file.name, data)
                        if study := self.cache.get(entry):
                            yield Outcome(file, study, remembered=True)
                        else:
                            job = pool.submit(read_study, printable(file.name), data, self.glossary)
                            running[job] = file, entry, len(data)
                    except BrokenExecutor:
                        lost.append(file)
                    except (InputError, OSError) as error:
                        yield Outcome(file, _message(error))
                    continue
                for job in wait(running, _SECONDS_TO_NOTICE_A_STOP, FIRST_COMPLETED).done:
                    file, entry, _ = running.pop(job)
                    if isinstance(failure := job.exception(), BrokenExecutor):
                        lost.append(file)
                    elif failure:
                        yield Outcome(file, _message(failure))
                    else:
                        self.cache.put(entry, job.result())
                        yield Outcome(file, job.result())


def printable(path: str) -> str:
    """An archive made on Windows and unpacked elsewhere can leave names that are not valid Unicode."""
    return path.encode(errors="backslashreplace").decode()


def _load(file: Path) -> bytes:
    if file.suffix.lower() not in READERS:
        raise InputError(
            Text(
                "This format is not read. Unpack it, or save it as PDF, DOCX or XLSX.",
                "不支持此格式。请先解压，或另存为 PDF、DOCX 或 XLSX。",
            )
        )
    if file.stat().st_size > content.MOST_MEGABYTES * 2**20:
        raise content.too_large()
    return file.read_bytes()


def _message(error: BaseException) -> Text:
    if isinstance(error, InputError):
        return error.problems[0].message
    cause = error.strerror if isinstance(error, OSError) else repr(error)
    return Text(f"It could not be read ({cause}).", f"无法读取（{cause}）。")
