"""Rulings and disputes. A ruling takes effect at the place of the entry that it is about."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from ledger.game.model import Command, Event, Scene
from ledger.game.names import check_text
from ledger.game.sheets.commands import amended_values
from ledger.game.state import Value
from ledger.history.entry import Entry, Faces, Hash


class Standing(Struct, frozen=True, omit_defaults=True):
    """What the rulings so far say of one entry."""

    undone: bool = False
    kept: bool = False
    held: str = ""  # the JSON events that it is kept with, if not the recorded ones
    faces: tuple[int, ...] | None = None
    set: dict[str, Value] = {}
    add: dict[str, int] = {}
    accepted: str = ""  # the outcome that a GM has seen and let stand
    by_gm: bool = False
    ruling: str = ""  # the last ruling that changed how it is judged
    last_ruling: str = ""  # the last that was about it, and so closed its disputes

    def effect(self) -> "Standing":
        """Only what judging depends on."""
        return replace(self, accepted="", by_gm=False, ruling="", last_ruling="")


UNRULED = Standing()


class Ruling(Command, frozen=True, kw_only=True):
    """Rules on `entries`, and on the later entries whose outcomes that changes.

    Those in `accepts` take their new outcomes. Those in `keeps` stand as recorded, and those in
    `holds` stand with the given events, which earlier rulings or merges had left them with.
    """

    undoable = False
    entries: Annotated[tuple[Hash, ...], Meta(min_length=1)]
    accepts: dict[str, str] = {}
    keeps: tuple[Hash, ...] = ()
    holds: dict[str, Raw] = {}

    def subjects(self) -> tuple[str, ...]:
        return (*self.entries, *self.accepts, *self.keeps, *self.holds)

    def revise(self, standing: Standing) -> Standing:
        return standing


class Undo(Ruling, frozen=True, tag="undo"):
    right = "member"

    def revise(self, standing: Standing) -> Standing:
        return replace(standing, undone=True)


class Redo(Ruling, frozen=True, tag="redo"):
    right = "member"

    def revise(self, standing: Standing) -> Standing:
        return replace(standing, undone=False)


class Amend(Ruling, frozen=True, tag="amend"):
    faces: Faces | None = None
    set: dict[str, Value] = {}
    add: dict[str, int] = {}

    def revise(self, standing: Standing) -> Standing:
        set, add = amended_values(standing.set, standing.add, self.set, self.add)
        return Standing(
            faces=standing.faces if self.faces is None else self.faces, set=set, add=add
        )


class Keep(Ruling, frozen=True, tag="keep"):
    def revise(self, standing: Standing) -> Standing:
        return Standing(kept=True)


class Accept(Ruling, frozen=True, tag="accept"):
    def revise(self, standing: Standing) -> Standing:
        return replace(standing, kept=False, held="")


class Dismiss(Ruling, frozen=True, tag="dismiss"):
    pass


class Reference(Command, frozen=True):
    """A command about an earlier entry."""

    entry: Hash

    def subjects(self) -> tuple[str, ...]:
        return (self.entry,)

    def check(self, own: Entry, target: Command | None, same_member: bool) -> None:
        """Refuses if this does not fit the entry that it names."""


class Dispute(Reference, frozen=True, tag="dispute"):
    right = "member"
    reason: str

    def decide(self, scene: Scene) -> Iterator[Event]:
        check_text(self.reason, "reason")
        return iter(())


RULINGS: tuple[type[Ruling], ...] = (Undo, Redo, Amend, Keep, Accept, Dismiss)
RULING_KINDS = tuple(ruling.stored_name() for ruling in RULINGS)
