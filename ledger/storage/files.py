"""Files in and out: read within a limit, and written whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


@contextmanager
def emptied_on_failure(directory: Path, unless: type[BaseException]) -> Iterator[None]:
    """For filling a folder that is new or empty, so that a second try finds it so again."""
    existed = directory.exists()
    try:
        yield
    except unless:
        raise
    except BaseException:
        for path in directory.rglob("*"):
            if path.is_file() and not path.is_symlink():
                path.chmod(stat.S_IWRITE)  # Windows deletes no read-only file, and git makes many
        for path in directory.glob("*") if existed else [directory]:
            if path.is_file() or path.is_symlink():
                path.unlink()
            else:
                shutil.rmtree(path, ignore_errors=True)
        raise


def open_input(path: Path) -> IO[bytes]:
    """Opens a file that a user has named, unless it is past the limit."""
    if path.stat().st_size > INPUT_LIMIT:
        raise Refusal(f"{path} is over the limit of 500 MB. Split it into smaller files.")
    return path.open("rb")


def expanded(path: Path | str) -> Path:
    """With a leading `~` spelled out, which shells on Windows leave to the program."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for a name like ~x)
