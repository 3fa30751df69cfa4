"""Sheet values: checking them, and reading and writing them as people do."""

import re
from collections.abc import Iterator

from ledger.errors import Refusal
from ledger.game.names import check_text, unknown
from ledger.game.sheets.abilities import ABILITIES, ability_named
from ledger.game.sheets.schema import schema_of
from ledger.game.state import Game, Value
from ledger.game.time.clock import format_duration, format_time, is_time, parse_duration, parse_time
from ledger.game.views import Input


def check_value(game: Game, key: str, value: Value) -> None:
    """Refuses a value that a properly spelled key cannot hold. Empty text always clears."""
    field = schema_of(game)[key]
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
    kind = schema_of(game)[key].kind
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


def value_text(game: Game, key: str, value: Value | None) -> str:
    field = schema_of(game).field_of(key)
    if value is None or value == "":
        return "none"
    if field and isinstance(value, int) and field.kind in ("time", "duration"):
        return format_time(value) if field.kind == "time" else format_duration(value)
    return game.name_of(str(value)) if field and field.kind == "member" else str(value)


def input_of(game: Game, who: str, key: str, gives: int | None = None) -> Iterator[Input]:
    """A sheet value as something that went into an action, if there is such a sheet and key."""
    if (sheet := game.sheet(who)) and (field := schema_of(game).field_of(key)):
        value = sheet.numbers.get(key, field.default)
        yield Input(f"{sheet.name}'s {key}", str(value), sheet.causes.get(key, ""), gives)
