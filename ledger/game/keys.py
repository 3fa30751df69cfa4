"""Sheet keys: every value that a sheet can hold, its bounds, and how it is typed."""

import re
from typing import Literal, NamedTuple

from ledger.errors import Refusal, hint
from ledger.game.clock import END_OF_TIME, is_time, parse_duration, parse_time
from ledger.game.names import NAME_LIMIT, check_name, check_text, choose, fold, unknown
from ledger.game.skills import (
    ABILITIES,
    DEFAULT_SCORE,
    TOP_SCORE,
    ability_named,
    known_skills,
    skill_named,
)
from ledger.game.state import Game, Value

MOST = 10**12
SAVES = {
    "death": "wis",
    "doom": "cha",
    "destruction": "str",
    "poison": "con",
    "law": "wis",
    "chaos": "cha",
}


class Field(NamedTuple):
    about: str
    kind: Literal["number", "time", "duration", "text", "member", "ability"] = "number"
    low: int = 0
    high: int = MOST
    default: int = 0

    @property
    def numeric(self) -> bool:
        return self.kind in ("number", "time", "duration")


# Capitals stand for a name of the user's choice.
CHARACTER_FIELDS = {
    "player": Field("the member who plays the character", "member"),
    "class": Field("the character's class", "text"),
    "ABILITY": Field(
        "a score: str, dex, con, int, wis, cha", "number", 1, TOP_SCORE, DEFAULT_SCORE
    ),
    "ABILITY.bonus": Field("added to the ability's modifier", low=-100, high=100),
    "money": Field("once set, training must be paid from it"),
    "SKILL": Field("a skill's level", high=10),
    "SKILL.points": Field("practice points; += buys levels"),
    "SKILL.bonus": Field("added to the skill's checks", low=-100, high=100),
    "SKILL.lockout": Field("no training in the skill until then", "time", high=END_OF_TIME),
    "SKILL/SPECIALTY": Field("a specialty's level", high=3),
    "SKILL/SPECIALTY.points": Field("practice points; += buys levels"),
    "SKILL/SPECIALTY.bonus": Field("kept on the sheet; no check adds it", low=-100, high=100),
    "confused": Field("no practice until then", "time", high=END_OF_TIME),
    "caster-level": Field("stands in for the level in magic checks", high=100),
    "hd": Field("hit dice: one random ability for each", high=100, default=1),
    "casting": Field("the spellcasting ability", "ability"),
    "pool": Field("the training pool's discipline", "text"),
    "pool.points": Field("the points in the pool"),
    "pool.goal": Field("the pool's last goal, such as feat Goat Puncher", "text"),
    "save.SAVE": Field("death, doom, destruction, poison, law or chaos", low=-100, high=100),
    "feat.NAME": Field("how many of the feat's pieces are learned"),
    "skill.NAME": Field("1 for a Haven skill proficiency", high=1),
    "tool.NAME": Field("1 for a tool proficiency", high=1),
    "kills.NAME": Field("kills with a weapon"),
    "mastery.NAME": Field("masteries gained with a weapon"),
    "random-abilities": Field("how many random abilities are gained"),
    "ability.NAME": Field("the text of a random or special ability", "text"),
    "spell.NAME": Field("a spell's text", "text"),
}
TRAINER_FIELDS = {
    **{key: CHARACTER_FIELDS[key] for key in ("ABILITY", "SKILL", "SKILL/SPECIALTY")},
    "teaches": Field("the ability taught with in Haven", "ability"),
    "price": Field("the cost of one New Era attempt"),
    "takes": Field("the time of one New Era attempt", "duration", high=END_OF_TIME),
}
FIELDS = CHARACTER_FIELDS | TRAINER_FIELDS
_PLURALS = {"saves": "save", "feats": "feat", "tools": "tool", "spells": "spell"}
_SYNONYMS = {long: short for short, long in ABILITIES.items()} | {"hit-dice": "hd"}


def shape_of(key: str) -> str:
    """The row of `FIELDS` that a properly spelled key falls under."""
    head, dot, tail = key.partition(".")
    if key in FIELDS:
        return key
    if dot and f"{head}.NAME" in FIELDS:
        return f"{head}.NAME"
    if dot and head == "save":
        return "save.SAVE"
    kind = "ABILITY" if head in ABILITIES else "SKILL/SPECIALTY" if "/" in head else "SKILL"
    return kind + dot + tail


def field_of(key: str) -> Field | None:
    return FIELDS.get(shape_of(key))


def is_reserved(name: str) -> bool:
    """Whether a skill of this name would be mistaken for another key."""
    heads = {key.partition(".")[0] for key in FIELDS}
    return name in {"name", "retired", *heads, *ABILITIES, *_PLURALS, *_SYNONYMS}


def key_named(game: Game, text: str, fields: dict[str, Field] = CHARACTER_FIELDS) -> str:
    """The proper spelling of a key as a person typed it."""
    head, dot, tail = text.strip().partition(".")
    word = fold(head[: NAME_LIMIT + 1])
    word = (_PLURALS.get(word) if dot else None) or _SYNONYMS.get(word, word)
    if dot and f"{word}.NAME" in fields:
        check_name(tail)
        return f"{word}.{tail.strip()}"
    if dot and word == "save":
        tail = choose("save", tail, SAVES)
    try:
        key = (word if is_reserved(word) else skill_named(game, head)) + dot + fold(tail)
    except Refusal:
        key = ""
    if key and shape_of(key) in fields and (key in fields or not is_reserved(word) or dot):
        return key
    if key in ABILITIES:
        return key
    known = [each for each in fields if each.islower()] + [*ABILITIES, *ABILITIES.values()]
    known += [skill + dot + fold(tail) for skill in known_skills(game) if skill + dot != key]
    others = [each for each in known if each != key and field_of(each)]
    raise unknown("sheet key", text, others, hint("character", "template"))


def check_value(game: Game, key: str, value: Value) -> None:
    """Refuses a value that a properly spelled key cannot hold. Empty text always clears."""
    field = FIELDS[shape_of(key)]
    if value == "":
        return
    if field.numeric:
        if not isinstance(value, int) or not field.low <= value <= field.high:
            raise Refusal(
                f"{key} runs from {field.low} to {field.high:,}, so it cannot be {value}."
            )
    elif not isinstance(value, str):
        raise Refusal(f"{key} takes text.")
    elif field.kind == "member" and value not in game.members:
        raise Refusal(f"There is no member {value} at this point.")
    elif field.kind == "ability" and value not in ABILITIES:
        raise unknown("ability", value, ABILITIES)
    else:
        check_text(value, "sheet value")


def parse_number(key: str, text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,15}", text.strip()):
        raise Refusal(f'{key} takes a whole number in plain digits, not "{text[:40]}".')
    return int(text)


def parse_value(game: Game, key: str, text: str, now: int) -> Value:
    """A typed value as it is stored. A duration given for a time runs from `now`."""
    kind = FIELDS[shape_of(key)].kind
    if not text.strip():
        return ""
    match kind:
        case "number":
            return parse_number(key, text)
        case "time":
            return parse_time(text) if is_time(text) else now + parse_duration(text)
        case "duration":
            return parse_duration(text)
        case "member":
            return game.present_member_named(text)
        case "ability":
            return ability_named(text)
        case "text":
            return text
