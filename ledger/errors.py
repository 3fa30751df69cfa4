"""The one error that users are meant to see."""

import re
import shlex


class Refusal(Exception):
    """Something was not done. `reason` says why, and each hint is a command to try."""

    def __init__(self, reason: str, *hints: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.hints = hints


def hint(*words: object) -> str:
    """A `rollbook` command line that is safe to paste, whatever names it holds."""
    return " ".join(["rollbook", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=+,@-]+", word):
        return word
    # Double quotes are the only kind that every shell on Windows and macOS shares.
    return f'"{word}"' if re.fullmatch(r"[\w./:=+,@' ()-]*", word) else shlex.quote(word)
