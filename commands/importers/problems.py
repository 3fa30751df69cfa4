"""All that is wrong with a file, gathered so that one run can name it all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Refusal
from ledger.game.words import count
from ledger.steps import Phrase, Step

LIMIT = 200


class Problems:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.found: list[str] = []
        self.steps: list[Step] = []

    def add(self, where: str, problem: str) -> None:
        self.found.append(Phrase("{}: {}", where, problem))
        if len(self.found) >= LIMIT:
            self.found.append("The rest of the file was not read.")
            self.refuse_if_any()

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Notes a refusal, and carries on."""
        try:
            yield
        except Refusal as refusal:
            if refusal.details is self.found:
                raise
            self.add(where, refusal.reason)

    def refuse_if_any(self) -> None:
        if self.found:
            many = count(min(len(self.found), LIMIT), "problem")
            reason = f"{self.path} has {many}, so nothing was imported. Fix these and try again:"
            raise Refusal(reason, *self.steps, details=self.found)
