"""What a GM lays down for everyone: settings, definitions, and who is at the table."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from ledger.errors import Refusal
from ledger.game.keys import is_reserved
from ledger.game.model import FORMAT, Command, Event, Scene
from ledger.game.names import check_name, fold, unknown
from ledger.game.settings import Rules, Value
from ledger.game.skills import ABILITIES, KNOWLEDGE, SKILLS, spell_skill
from ledger.game.state import Definition, Game

Kind = Literal["skill", "class", "weapon", "feat", "project"]


class Founded(Event, frozen=True, tag="founded"):
    title: str
    rules: Rules

    def apply(self, game: Game, entry: str) -> None:
        game.title, game.rules = self.title, self.rules


class FormatRaised(Event, frozen=True, tag="format-raised"):
    format: int

    def apply(self, game: Game, entry: str) -> None:
        game.format = max(game.format, min(self.format, FORMAT))


class MemberAdded(Event, frozen=True, tag="member-added"):
    member: str
    name: str

    def apply(self, game: Game, entry: str) -> None:
        game.members.setdefault(self.member, self.name)
        game.former_members.discard(self.member)


class MemberLeft(Event, frozen=True, tag="member-left"):
    member: str

    def apply(self, game: Game, entry: str) -> None:
        game.former_members.add(self.member)


class RuleChanged(Event, frozen=True, tag="rule-changed"):
    setting: str
    value: Value

    def apply(self, game: Game, entry: str) -> None:
        with suppress(Refusal):
            game.rules = game.rules.changed(self.setting, self.value)
            game.causes[self.setting] = entry


class Defined(Event, frozen=True, tag="defined"):
    kind: Kind
    name: str
    values: tuple[str, ...] = ()

    def apply(self, game: Game, entry: str) -> None:
        definition = Definition(self.name, self.values)
        game.definitions.setdefault(self.kind, {})[fold(self.name)] = definition


class SetRule(Command, frozen=True, tag="set-rule"):
    setting: str
    value: Value

    def decide(self, scene: Scene) -> Iterator[Event]:
        scene.game.rules.changed(self.setting, self.value)
        yield RuleChanged(self.setting, self.value)


class Define(Command, frozen=True, tag="define"):
    """`values` are the ability of a skill, class or weapon, or the pieces of a feat."""

    kind: Kind
    name: str
    values: tuple[str, ...] = ()

    def decide(self, scene: Scene) -> Iterator[Event]:
        for name in (self.name, *self.values):
            check_name(name)
        if self.kind in ("skill", "class", "weapon"):
            _check_abilities(self.kind, self.values)
        if self.kind == "skill":
            _check_new_skill(self.name)
        yield Defined(self.kind, self.name, self.values)


def _check_abilities(kind: str, abilities: tuple[str, ...]) -> None:
    most = 2 if kind == "skill" else 1
    if not 1 <= len(set(abilities)) == len(abilities) <= most:
        raise Refusal(f"A {kind} takes {'one ability or two' if most > 1 else 'one ability'}.")
    for ability in abilities:
        if ability not in ABILITIES:
            raise unknown("ability", ability, ABILITIES)


def _check_new_skill(name: str) -> None:
    skill = spell_skill(name)
    if "/" in skill or ":" in skill:
        raise Refusal(f"Specialties and {KNOWLEDGE} subjects need no defining. Just use them.")
    if skill in SKILLS or is_reserved(skill):
        raise Refusal(f'"{name}" is already a skill or a sheet key. Choose another name.')
