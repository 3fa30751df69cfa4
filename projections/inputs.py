"""The rule behind each action, and the sheet values that went into it."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.game.haven.pool import TrainingGoal, teaching_abilities
from ledger.game.haven.turns import Tested
from ledger.game.keys import FIELDS, shape_of
from ledger.game.newera.checks import Checked, Terms
from ledger.game.newera.training import Train
from ledger.game.skills import ABILITIES, base_skill
from ledger.game.state import Game
from ledger.history.entry import SHORT
from projections.entries import Judged

_TRAINING = "Gain a pool point, then roll a d20 at or under the pool plus any trainer's stat."
_TEST = "Roll a d20 at or under the ability's score."
RULES = {
    "check": "A d20 and the skill's modifier must meet the difficulty.",
    "practise": "An hour's check. Success gives 1d4 points and a critical one 2d4; "
    "a critical failure stops practice for 24 hours.",
    "train": "A check against 20 + level - trainer's level. Success gives a level. "
    "A plain success or a critical failure locks the skill's training for a week.",
    "haven-feat": _TRAINING,
    "haven-skill": _TRAINING,
    "haven-tool": _TRAINING,
    "haven-ability": f"{_TRAINING} A second d20 must be over the score.",
    "haven-save": f"{_TRAINING} A second d20 must be at or under the save's ability.",
    "haven-random": f"{_TEST} If it passes, roll on the class's table.",
    "haven-mastery": _TEST,
    "haven-spell": _TEST,
}


class Input(Struct):
    name: str
    value: str
    source: str  # the short id of the entry that last set it; empty for a default
    gives: int | None = None  # the modifier


def inputs_of(each: Judged, game: Game) -> Iterator[Input]:
    """`game` is the state just before the entry was judged."""
    trainer = each.command.trainer if isinstance(each.command, Train | TrainingGoal) else None
    for event in each.events:
        if isinstance(event, Checked):
            yield from _terms(game, event.who, event.skill, event.modifiers)
            for helper in event.helpers:
                yield from _terms(game, helper.who, event.skill, helper.modifiers)
            if situation := event.modifiers.get("situation"):
                yield Input("The GM's bonus", str(situation), each.node.id[:SHORT], situation)
            for skill in dict.fromkeys([base_skill(event.skill), event.skill] if trainer else []):
                yield from _value(game, trainer or "", skill)
        elif isinstance(event, Tested):
            yield from _value(
                game, event.who, "pool.points" if event.of == "training" else event.of
            )
            teacher = game.trainers.get(trainer or "") if event.of == "training" else None
            for ability in teaching_abilities(teacher) if teacher else ():
                yield from _value(game, trainer or "", ability)


def _terms(game: Game, who: str, skill: str, terms: Terms) -> Iterator[Input]:
    base = base_skill(skill)
    keys = {"level": base, "bonus": f"{base}.bonus", "specialty": skill}
    keys |= {name: name for name in ("caster-level", *ABILITIES)}
    for term, key in keys.items():
        if term in terms:
            yield from _value(game, who, key, terms[term])
            sheet = game.sheet(who)
            if term in ABILITIES and sheet and f"{term}.bonus" in sheet.numbers:
                yield from _value(game, who, f"{term}.bonus")


def _value(game: Game, who: str, key: str, gives: int | None = None) -> Iterator[Input]:
    if (sheet := game.sheet(who)) and shape_of(key) in FIELDS:
        value = sheet.numbers.get(key, FIELDS[shape_of(key)].default)
        yield Input(f"{sheet.name}'s {key}", str(value), sheet.causes.get(key, ""), gives)
