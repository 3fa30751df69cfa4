"""A character sheet, and what the character can do next."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.game.clock import format_time
from ledger.game.haven.turns import actions_left
from ledger.game.keys import shape_of
from ledger.game.names import fold
from ledger.game.newera.checks import modifiers
from ledger.game.skills import (
    ABILITIES,
    DEFAULT_SCORE,
    KNOWLEDGE,
    base_skill,
    known_skills,
    top_level,
)
from ledger.game.state import Character, Game, Sheet, Value
from ledger.game.words import count
from projections.telling.story import title, value_text

_SHOWN_ELSEWHERE = ("ABILITY", "SKILL", "save", "pool", "player", "money", "confused")


class SkillView(Struct):
    level: int
    points: int
    next_level: int | None  # its cost in points
    modifier: int | None


class PoolView(Struct):
    name: str
    points: int


class Lockout(Struct):
    of: str  # "training", or "practice" when confused
    skill: str | None
    until: str

    def text(self) -> str:
        what = f"Locked out of {self.skill} training" if self.skill else "Confused: no practice"
        return f"{what} until {self.until}."


class SheetView(Struct):
    name: str
    player: str | None
    retired: bool
    time: str
    abilities: dict[str, int]
    skills: dict[str, SkillView]
    money: int | None
    pool: PoolView | None
    saves: dict[str, int]
    lockouts: list[Lockout]
    haven_actions: int
    values: dict[str, Value]  # every key that is set, as `character set` takes it

    def trained(self) -> dict[str, SkillView]:
        """The skills that are worth a line."""
        return {
            name: skill
            for name, skill in self.skills.items()
            if skill.level or skill.points or f"{name}.bonus" in self.values
        }

    def facts(self) -> Iterator[tuple[str, str]]:
        """All else on the sheet, a line at a time, each under a label."""
        if self.money is not None:
            yield "Money", f"{self.money:,}"
        if self.pool:
            yield "Pool", f"{self.pool.name} {self.pool.points}".strip()
        if self.saves:
            yield "Saves", ", ".join(f"{name} {by:+}" for name, by in self.saves.items())
        for key, value in self.values.items():
            shape = shape_of(key)
            if shape.endswith(".bonus") or not shape.startswith(_SHOWN_ELSEWHERE):
                label, text = _fact(key, value)
                first, *rest = text.splitlines()
                yield from [(label, first), *(("", line) for line in rest)]

    def standing(self) -> str:
        """Who plays the character, and where they are in time, if time has moved at all."""
        parts = [f"played by {self.player}"] if self.player else []
        if self.retired or self.time != format_time(0):
            parts.append("retired" if self.retired else self.time)
        return ", ".join(parts)


def sheet_of(game: Game, who: Character) -> SheetView:
    numbers, points = who.numbers, who.numbers.get("pool.points", 0)
    skills = {*known_skills(game)} if "newera" in game.rules.systems else set()
    skills |= {key.partition(".")[0] for key in numbers if shape_of(key).startswith("SKILL")}
    player = who.texts.get("player")
    return SheetView(
        name=who.name,
        player=game.name_of(player) if player else None,
        retired=who.retired,
        time=format_time(who.time(game.now)),
        abilities={ability: numbers.get(ability, DEFAULT_SCORE) for ability in ABILITIES},
        skills={skill: _skill(game, who, skill) for skill in sorted(skills)},
        money=numbers.get("money"),
        pool=PoolView(who.texts.get("pool", ""), points) if points or "pool" in who.texts else None,
        saves={key[5:]: numbers[key] for key in sorted(numbers) if shape_of(key) == "save.SAVE"},
        lockouts=lockouts(game, who),
        haven_actions=actions_left(game, who, game.now.turn),
        values=values_of(game, who),
    )


def values_of(game: Game, sheet: Sheet) -> dict[str, Value]:
    values: dict[str, Value] = {**sheet.numbers, **sheet.texts}
    texts = {key: value_text(game, key, values[key]) for key in sorted(values)}
    return {key: values[key] if text == str(values[key]) else text for key, text in texts.items()}


def lockouts(game: Game, who: Character) -> list[Lockout]:
    now = who.time(game.now)
    return [
        Lockout("practice", None, format_time(until))
        if key == "confused"
        else Lockout("training", key.removesuffix(".lockout"), format_time(until))
        for key, until in sorted(who.numbers.items())
        if until > now and shape_of(key) in ("confused", "SKILL.lockout")
    ]


def _skill(game: Game, who: Character, skill: str) -> SkillView:
    level, base = who.numbers.get(skill, 0), base_skill(skill)
    rollable = base in known_skills(game) or base.startswith(KNOWLEDGE)
    return SkillView(
        level,
        who.numbers.get(f"{skill}.points", 0),
        game.rules.level_costs[level] if level < top_level(skill) else None,
        sum(modifiers(game, who, skill).values()) if rollable else None,
    )


def sheets_of(game: Game, *, retired: bool = False) -> list[SheetView]:
    wanted = (who for who in game.characters.values() if retired or not who.retired)
    return [sheet_of(game, who) for who in sorted(wanted, key=lambda who: fold(who.name))]


def _fact(key: str, value: Value) -> tuple[str, str]:
    head, _, name = key.partition(".")
    if not shape_of(key).endswith(".NAME"):
        return "Hit dice" if key == "hd" else title(key.replace("-", " ")), str(value)
    if head in ("skill", "tool"):
        value = "yes" if value else "no"
    return f"{title(head)} {name}", count(int(value), "piece") if head == "feat" else str(value)
