"""The rule settings that a GM can change. A campaign's first entry spells out every one."""

import re
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from ledger.errors import Refusal, hint
from ledger.game.names import find, fold

Value = int | str | tuple[int | str, ...]
System = Literal["newera", "haven"]

_Positive = Annotated[int, Meta(ge=1, le=1_000_000)]
_Count = Annotated[_Positive, Meta(description="a whole number from 1 to 1,000,000")]
_Price = Annotated[int, Meta(ge=0, le=1_000_000, description="a whole number up to 1,000,000")]
_Systems = Annotated[
    tuple[System, ...], Meta(min_length=1, description="newera, haven, or newera,haven")
]
_Policy = Annotated[Literal["any", "ledger", "sealed"], Meta(description="any, ledger or sealed")]
_Naturals = Annotated[Literal["none", "critical"], Meta(description="none or critical")]
_Bonus = Annotated[Literal["score", "modifier"], Meta(description="score or modifier")]
_Costs = Annotated[
    tuple[_Positive, ...],
    Meta(min_length=10, max_length=10, description="ten costs above 0, with commas between"),
]
_Kills = Annotated[
    tuple[_Positive, ...],
    Meta(min_length=1, max_length=20, description="up to 20 counts above 0, such as 10,30,100"),
]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    systems: _Systems = ("newera", "haven")
    player_dice: _Policy = field(default="any", name="dice.players")
    critical_margin: _Count = field(default=10, name="newera.critical-margin")
    naturals: _Naturals = field(default="none", name="newera.naturals")
    practice_difficulty: _Count = field(default=15, name="newera.practice-difficulty")
    practice_per_day: _Count = field(default=4, name="newera.practice-per-day")
    practice_per_week: _Count = field(default=10, name="newera.practice-per-week")
    level_costs: _Costs = field(
        default=(10, 15, 20, 30, 50, 75, 100, 160, 220, 300), name="newera.level-costs"
    )
    price_per_level: _Price = field(default=10, name="newera.price-per-level")
    actions_per_turn: _Count = field(default=1, name="haven.actions-per-turn")
    trainer_bonus: _Bonus = field(default="score", name="haven.trainer-bonus")
    mastery_kills: _Kills = field(default=(10, 30, 100), name="haven.mastery-kills")

    def by_name(self) -> dict[str, Value]:
        return dict(zip(self.__struct_encode_fields__, msgspec.structs.astuple(self), strict=True))

    def changed(self, setting: str, value: Value) -> "Rules":
        try:
            return msgspec.convert(self.by_name() | {setting: value}, Rules)
        except msgspec.ValidationError:
            raise Refusal(f"{setting} takes {_allowed(setting)}.") from None


def _allowed(setting: str) -> str:
    for each in msgspec.structs.fields(Rules):
        if each.encode_name == setting:
            return str(each.type.__metadata__[-1].description)
    return "no value: it is not a setting"


def parse_setting(name: str, text: str) -> tuple[str, Value]:
    """A setting's proper name and value, from what a GM typed."""
    defaults = Rules().by_name()
    setting = find("setting", name, {each: each for each in defaults}, hint("rules", "show"))
    words = re.split(r"[\s,;]+", text.strip(" []"))
    values = tuple(int(word) if re.fullmatch(r"[0-9]{1,9}", word) else fold(word) for word in words)
    value = values if isinstance(defaults[setting], tuple) or len(values) > 1 else values[0]
    Rules().changed(setting, value)
    return setting, value


def format_setting(value: Value) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
