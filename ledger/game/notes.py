"""Notes and marks: on record, with no effect on the game."""

from collections.abc import Iterator

from ledger.game.model import Command, Event, Scene
from ledger.game.names import check_name, check_text, fold


class Note(Command, frozen=True, tag="note"):
    right = "member"
    text: str

    def decide(self, scene: Scene) -> Iterator[Event]:
        check_text(self.text, "note")
        return iter(())


class Mark(Command, frozen=True, tag="mark"):
    """A name for this point in history."""

    name: str

    def subjects(self) -> tuple[str, ...]:
        return (f"mark:{fold(self.name)}",)

    def decide(self, scene: Scene) -> Iterator[Event]:
        check_name(self.name)
        return iter(())
