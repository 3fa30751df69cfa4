"""Files in and out: read within a limit, and written whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from ledger.errors import Refusal

INPUT_LIMIT = 500 * 10**6


def replace_file(path: Path, chunks: Iterable[bytes], *, private: bool = False) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    draft.unlink(missing_ok=True)
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def open_input(path: Path) -> IO[bytes]:
    """Opens a file that a user has named, unless it is past the limit."""
    if path.stat().st_size > INPUT_LIMIT:
        raise Refusal(f"{path} is over the limit of 500 MB. Split it into smaller files.")
    return path.open("rb")
