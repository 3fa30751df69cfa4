"""The schema: every key that a campaign's sheets can hold, and how each is spelled."""

from collections.abc import Sequence
from contextlib import suppress

from ledger.errors import Refusal
from ledger.game.names import NAME_LIMIT, check_name, choose, fold, unknown
from ledger.game.registry import derived
from ledger.game.sheets.abilities import ABILITIES
from ledger.game.sheets.fields import SHARED_KEYS, Field
from ledger.game.state import Game
from ledger.game.system import System, systems_of
from ledger.steps import Step


class Schema:
    def __init__(self, systems: Sequence[System]) -> None:
        self.parts = parts = (SHARED_KEYS, *(each.keys for each in systems))
        self.character = {shape: f for part in parts for shape, f in part.character.items()}
        self.trainer = {shape: f for part in parts for shape, f in part.trainer.items()}
        self.fields = self.character | self.trainer
        self.owners = {
            shape: s.name for s in systems for shape in (*s.keys.character, *s.keys.trainer)
        }
        self.stems = next((part.stems for part in parts if part.stems), None)
        self._synonyms = {word: key for part in parts for word, key in part.synonyms.items()}
        self._plurals = {word: key for part in parts for word, key in part.plurals.items()}
        self._families = {
            shape.partition(".")[0]: shape
            for shape, field in self.fields.items()
            if field.choices or shape.endswith(".NAME")
        }
        heads = (shape.partition(".")[0] for shape in self.fields)
        self._reserved = {"name", "retired", *heads, *ABILITIES, *self._plurals, *self._synonyms}

    def __getitem__(self, key: str) -> Field:
        """The field of a key that is known to be properly spelled."""
        return self.fields[self.shape_of(key)]

    def field_of(self, key: str) -> Field | None:
        return self.fields.get(self.shape_of(key))

    def shape_of(self, key: str) -> str:
        head, dot, tail = key.partition(".")
        if key in self.fields:
            return key
        if dot and head in self._families:
            return self._families[head]
        if head in ABILITIES:
            return "ABILITY" + dot + tail
        return self.stems.shape(head) + dot + tail if self.stems else key

    def is_reserved(self, name: str) -> bool:
        """Whether a stem of this name would be mistaken for another key."""
        return name in self._reserved

    def key_named(self, game: Game, text: str, *, trainer: bool = False) -> str:
        """The proper spelling of a key as a person typed it."""
        fields = self.trainer if trainer else self.character
        head, dot, tail = text.strip().partition(".")
        word = fold(head[: NAME_LIMIT + 1])
        word = (self._plurals.get(word) if dot else None) or self._synonyms.get(word, word)
        if dot and f"{word}.NAME" in fields:
            check_name(tail)
            return f"{word}.{tail.strip()}"
        if dot and word in self._families and (choices := self[f"{word}."].choices):
            tail = choose(word, tail, choices)
        key, reserved = "", self.is_reserved(word)
        with suppress(Refusal):
            stem = self.stems.spelled(game, head) if self.stems and not reserved else word
            key = stem + dot + fold(tail)
        if key and self.shape_of(key) in fields and (key in fields or not reserved or dot):
            return key
        if key in ABILITIES:
            return key
        known = [each for each in fields if each.islower()] + [*ABILITIES, *ABILITIES.values()]
        known += [
            each + dot + fold(tail) for each in (self.stems.known(game) if self.stems else ())
        ]
        others = [each for each in known if each != key and self.field_of(each)]
        raise unknown("sheet key", text, others, Step("character template"))


def schema_of(game: Game) -> Schema:
    return schema_for(systems_of(game))


@derived
def schema_for(systems: tuple[System, ...]) -> Schema:
    return Schema(systems)
