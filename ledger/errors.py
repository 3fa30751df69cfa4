"""The one error that users are meant to see."""

import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath


class Refusal(Exception):
    """Something was not done. `reason` and `details` say why. Each hint is a command to try."""

    def __init__(self, reason: str, *hints: str, details: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.hints = hints
        self.details = details


@contextmanager
def explained() -> Iterator[None]:
    """Turns what a user's files or text can make Python raise into refusals."""
    try:
        yield
    except FileNotFoundError as error:
        missing = error.filename or "that folder"
        raise Refusal(f"Cannot find {missing}. Check its name, and the folder it is in.") from error
    except OSError as error:
        what = f"Cannot use {error.filename}" if error.filename else "Cannot read or write"
        raise Refusal(
            f"{what}: {error.strerror or error}. Check your permissions and the "
            "disk's free space, and try again."
        ) from error
    except UnicodeEncodeError:
        raise Refusal("That text holds bytes that are not Unicode. Type it again.") from None


def hint(*words: object) -> str:
    """A `rollbook` command line that is safe to paste, whatever names it holds."""
    texts = (word.as_posix() if isinstance(word, PurePath) else str(word) for word in words)
    return " ".join(["rollbook", *map(_quoted, texts)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=+-][\w./:=+,@-]*", word):
        return word
    # Double quotes are the only kind that every shell on Windows and macOS shares.
    if sys.platform != "win32":
        return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
    # No quoting of these means the same to cmd.exe and to PowerShell.
    return "NAME" if re.search(r'["$`%\u201c-\u201e]|\\$', word) else f'"{word}"'
