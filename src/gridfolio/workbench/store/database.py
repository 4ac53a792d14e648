"""The workspace's SQLite database: its format, and transactions that survive a kill."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from gridfolio.errors import InputError, Problem
from gridfolio.text import Text

FORMAT = 1
_APPLICATION = int.from_bytes(b"Grid")
_PATIENCE_SECONDS = 30
_TABLES = (
    "CREATE TABLE state (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    """CREATE TABLE decisions (
        number INTEGER PRIMARY KEY, action INTEGER NOT NULL, made_at TEXT NOT NULL,
        kind TEXT NOT NULL, source INTEGER NOT NULL, target INTEGER NOT NULL, was TEXT, verdict TEXT
    )""",
    "CREATE INDEX decisions_by_subject ON decisions (kind, source, target)",
    """CREATE TABLE scenarios (
        number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,
        saved_at TEXT NOT NULL, record TEXT NOT NULL
    )""",
)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    def __init__(self, file: Path) -> None:
        """Open the database, or create it so that only its owner can read it."""
        self.file = file
        if not file.exists():
            # SQLite gives its journal the permissions of the database.
            file.touch(mode=0o600)
        with self.reading() as connection:
            if self._is_laid_out(connection):
                return
        with self.writing() as connection:
            if not self._is_laid_out(connection):
                for statement in (*_TABLES, f"PRAGMA application_id={_APPLICATION}", f"PRAGMA user_version={FORMAT}"):
                    connection.execute(statement)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection of the caller's own, since threads and other processes share the database."""
        try:
            with closing(sqlite3.connect(self.file, timeout=_PATIENCE_SECONDS, isolation_level=None)) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise self._refusal(
                f"The workspace's database cannot be used ({error}). Check the disk, or restore the file from a copy.",
                f"工作区数据库无法使用（{error}）。请检查磁盘，或从备份恢复该文件。",
            ) from None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One writer at a time. All that it did is on the disk when the block ends, or none of it."""
        with self.reading() as connection:
            connection.execute("PRAGMA synchronous=EXTRA")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def _is_laid_out(self, connection: sqlite3.Connection) -> bool:
        application, found, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION:
            raise self._refusal(
                "This database is not a Gridfolio workspace. Choose another folder.",
                "该数据库不是 Gridfolio 工作区，请另选文件夹。",
            )
        if found > FORMAT:
            raise self._refusal(
                f"A newer Gridfolio saved this workspace in format {found}, and this one reads format {FORMAT}. "
                "Upgrade Gridfolio to open it.",
                f"该工作区由较新版本的 Gridfolio 保存（格式 {found}），当前版本只支持格式 {FORMAT}。请升级后再打开。",
            )
        return bool(tables)

    def _refusal(self, en: str, zh: str) -> InputError:
        return InputError(Problem(Text(en, zh), file=str(self.file)))


def recall(connection: sqlite3.Connection, name: str) -> bytes | None:
    row = connection.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def keep(connection: sqlite3.Connection, name: str, value: bytes) -> None:
    connection.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, value))
