"""One process at a time for each working copy."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.errors import Refusal

PATIENCE = 300  # seconds: long enough for another process to open a very large campaign


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """An exclusive transaction on an empty database.

    It works on every system, ends with its process, and costs no import beyond the store's.
    """
    if path.exists() and path.stat().st_size:
        path.write_bytes(b"")  # only damage puts anything in it
    with closing(sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)) as database:
        try:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Refusal(
                "Another rollbook command is still working on this campaign. "
                "Let it finish, or close it, and try again."
            ) from None
        try:
            yield
        finally:
            database.rollback()
