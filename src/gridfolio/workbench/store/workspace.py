"""The folder, and its parts."""

from collections.abc import Callable
from pathlib import Path

from gridfolio.errors import InputError, Problem
from gridfolio.register import Register
from gridfolio.text import Language, Text
from gridfolio.workbench.store.database import Database, keep, recall
from gridfolio.workbench.store.decisions import Decisions
from gridfolio.workbench.store.files import Batches
from gridfolio.workbench.store.roster import Roster
from gridfolio.workbench.store.scenarios import Scenarios
from gridfolio.workbench.store.setup import Setup

DATABASE = "workspace.sqlite"


class Workspace:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        if not create and not (folder / DATABASE).is_file():
            message = Text(
                "This is not a workspace. 'gridfolio serve' makes one.", "这不是工作区。可用 gridfolio serve 创建。"
            )
            raise InputError(Problem(message, file=str(folder)))
        self.folder = folder.absolute()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A folder that holds other files keeps its permissions. What the workspace adds to it is private anyway.
            if not any(folder.iterdir()):
                folder.chmod(0o700)
            self._database = Database(self.folder / DATABASE)
        except OSError as error:
            message = Text(
                f"A workspace cannot be kept here ({error.strerror}). Choose a folder that you can write in.",
                f"无法在此建立工作区（{error.strerror}）。请选择有写入权限的文件夹。",
            )
            raise InputError(Problem(message, file=str(folder))) from None
        self.batches = Batches(self.folder / "uploads")
        self.decisions = Decisions(self._database)
        self.scenarios = Scenarios(self._database, Batches(self.folder / "scenarios"))

    def setup(self) -> Setup:
        return Setup.model_validate_json(self._recall("setup") or "{}")

    def change(self, change: Callable[[Setup], Setup]) -> None:
        """Change the setup as it is now, whatever another tab did meanwhile, and remove the files that it replaces."""
        with self._database.writing() as connection:
            before = Setup.model_validate_json(recall(connection, "setup") or "{}")
            after = change(before)
            keep(connection, "setup", after.model_dump_json().encode())
        for batch in set(before.files.values()) - set(after.files.values()):
            self.batches.discard(batch)

    def language(self) -> Language | None:
        if chosen := self._recall("language"):
            return "zh" if chosen == b"zh" else "en"
        return None

    def choose_language(self, language: Language) -> None:
        with self._database.writing() as connection:
            keep(connection, "language", language.encode())

    def follow(self, register: Register) -> Roster:
        """Find the known projects in a register, and change nothing."""
        return Roster.following(self._recall("roster"), register)

    def adopt(self, register: Register) -> Roster:
        """The same, and remember each project as it is now, so that small changes never add up to a lost one."""
        with self._database.writing() as connection:
            roster = Roster.following(recall(connection, "roster"), register)
            keep(connection, "roster", roster.stored())
        return roster

    def _recall(self, name: str) -> bytes | None:
        with self._database.reading() as connection:
            return recall(connection, name)
