"""New Era's actions."""

from typing import Annotated

from commands.framework.options import Who, argument, characters, option, skills, trainers
from commands.framework.writing import Repeating, Rolling
from ledger.errors import Refusal, hint
from ledger.game.clock import parse_duration
from ledger.game.model import Command
from ledger.game.names import near_miss
from ledger.game.newera.checks import Check
from ledger.game.newera.practice import Practise
from ledger.game.newera.training import Train
from ledger.game.skills import known_skills, skill_named
from ledger.game.state import Game

Skill = Annotated[
    str, argument("SKILL", "A skill, or a specialty such as athletics/climbing.", skills)
]
Bonus = Annotated[int, option("--bonus", "N", "GM: a situational bonus.")]


@Repeating.command
def practice(game: Game, who: Who, skill: Skill, bonus: Bonus = 0) -> Command:
    """Practise a skill for an hour, for points (New Era).

    rollbook practice Mira athletics --dice 10,3
    """
    return Practise(game.character_named(who).id, skill=_skill(game, who, skill), bonus=bonus)


@Rolling.command
def train(
    game: Game,
    who: Who,
    skill: Skill,
    trainer: Annotated[str, option("--trainer", "NAME", "Who teaches.", trainers)],
    helpers: Annotated[
        list[str] | None, option("--helper", "WHO", "Who helps. Repeat it for more.", characters)
    ] = None,
    bonus: Bonus = 0,
    price: Annotated[int | None, option("--price", "N", "GM: this attempt's cost.")] = None,
    takes: Annotated[str | None, option("--takes", "DURATION", "GM: this attempt's time.")] = None,
) -> Command:
    """Train with a trainer, for a whole level (New Era).

    rollbook train Mira athletics --trainer Borin
    """
    return Train(
        who=game.character_named(who).id,
        skill=_skill(game, who, skill),
        bonus=bonus,
        trainer=game.trainer_named(trainer).id,
        helpers=tuple(game.character_named(name).id for name in helpers or ()),
        price=price,
        takes=None if takes is None else parse_duration(takes),
    )


@Rolling.command
def check(
    game: Game,
    who: Who,
    skill: Skill,
    difficulty: Annotated[int, option("--dc", "N", "The difficulty.")],
    bonus: Bonus = 0,
) -> Command:
    """Make an ordinary check in play. It takes no time (New Era).

    rollbook check Mira stealth --dc 15
    """
    id = game.character_named(who).id
    return Check(id, difficulty, skill=_skill(game, who, skill), bonus=bonus)


def _skill(game: Game, who: str, text: str) -> str:
    """Any specialty or knowledge can be named, so a slip of the finger would start a new one."""
    skill = skill_named(game, text)
    if skill in known_skills(game) or skill in (known := skills(game)):
        return skill
    mark = "/" if "/" in skill else ":"
    family, _, subject = skill.rpartition(mark)
    siblings = [each.rpartition(mark)[2] for each in known if each.startswith(family + mark)]
    if close := near_miss(subject, siblings, likeness=0.8):
        raise Refusal(
            f'No sheet has "{skill}". Did you mean "{family}{mark}{close}"? If it is really new, '
            "a GM can add it.",
            hint("character", "set", who, f"{skill}=0"),
        )
    return skill
