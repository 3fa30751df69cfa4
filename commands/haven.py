"""Haven Turns and goals."""

from pathlib import Path
from typing import Annotated

import typer

from commands.framework.options import Who, abilities, argument, option, trainers
from commands.framework.writing import Ordering, Rolling
from commands.readers.text import read_text
from ledger.errors import Refusal, hint
from ledger.game.haven import tested_goals, trained_goals
from ledger.game.haven.pool import TrainingGoal
from ledger.game.haven.turns import EndTurn, StartTurn
from ledger.game.keys import SAVES
from ledger.game.model import Command
from ledger.game.names import choose
from ledger.game.skills import ability_named
from ledger.game.state import Game

Name = Annotated[str, argument("NAME", "What to learn.")]
Weapon = Annotated[str, argument("WEAPON", "The weapon.")]
Pool = Annotated[str, option("--pool", "NAME", "The pool's discipline, such as fighting.")]
Trainer = Annotated[str, option("--trainer", "NAME", "Who teaches, for this roll.", trainers)]
Ability = Annotated[str, option("--ability", "ABILITY", "GM: the ability to test.", abilities)]


@Ordering.command
def turn(game: Game) -> Command:
    """Start a Haven Turn, ending the one before.

    rollbook haven turn
    """
    return StartTurn(game.turns + 1)


@Ordering.command
def end(game: Game) -> Command:
    """End the Haven Turn.

    rollbook haven end
    """
    if not game.now.turn.open:
        raise Refusal("No Haven Turn is open.", hint("haven", "turn"))
    return EndTurn()


@Rolling.command
def feat(game: Game, who: Who, name: Name, pool: Pool = "", trainer: Trainer = "") -> Command:
    """Train a feat's next piece.

    rollbook haven feat Kesh "Goat Puncher" --pool fighting
    """
    return _training(
        trained_goals.TrainFeat, game, who, _spelled(game, "feat", name), pool, trainer
    )


@Rolling.command
def skill(game: Game, who: Who, name: Name, pool: Pool = "", trainer: Trainer = "") -> Command:
    """Train a skill proficiency.

    rollbook haven skill Kesh arcana --pool magic --trainer Oda
    """
    return _training(trained_goals.TrainSkill, game, who, name, pool, trainer)


@Rolling.command
def tool(game: Game, who: Who, name: Name, pool: Pool = "", trainer: Trainer = "") -> Command:
    """Train a tool proficiency.

    rollbook haven tool Kesh lockpicks
    """
    return _training(trained_goals.TrainTool, game, who, name, pool, trainer)


@Rolling.command
def ability(
    game: Game,
    who: Who,
    name: Annotated[str, argument("ABILITY", "The score to raise.", abilities)],
    pool: Pool = "",
    trainer: Trainer = "",
) -> Command:
    """Train an ability score.

    rollbook haven ability Kesh str --pool fighting
    """
    return _training(trained_goals.TrainScore, game, who, ability_named(name), pool, trainer)


@Rolling.command
def save(
    game: Game,
    who: Who,
    name: Annotated[str, argument("SAVE", f"One of: {', '.join(SAVES)}.", lambda game: SAVES)],
    pool: Pool = "",
    trainer: Trainer = "",
) -> Command:
    """Train a saving throw.

    rollbook haven save Kesh poison --trainer Oda
    """
    return _training(trained_goals.TrainSave, game, who, choose("save", name, SAVES), pool, trainer)


@Rolling.command
def random(
    game: Game,
    who: Who,
    name: Annotated[str, argument("CLASS", "The class.")],
    ability: Ability = "",
) -> Command:
    """Seek a random ability from a class's table.

    rollbook haven random Kesh Fighter
    """
    id, name = game.character_named(who).id, _spelled(game, "class", name)
    return tested_goals.SeekRandomAbility(id, name, ability and ability_named(ability))


@Ordering.command
def kills(
    game: Game, who: Who, weapon: Weapon, number: Annotated[int, argument("N", "How many more.")]
) -> Command:
    """Add to a character's kills with a weapon.

    rollbook haven kills Kesh longbow 12
    """
    id = game.character_named(who).id
    return tested_goals.AddKills(id, _spelled(game, "weapon", weapon), number)


@Rolling.command
def mastery(
    game: Game,
    who: Who,
    weapon: Weapon,
    ability: Ability = "",
    gain: Annotated[str, option("--gain", "TEXT", "The special ability to be gained.")] = "",
) -> Command:
    """Seek mastery of a weapon.

    rollbook haven mastery Kesh longbow --gain "Shoot past cover"
    """
    id, weapon = game.character_named(who).id, _spelled(game, "weapon", weapon)
    return tested_goals.MasterWeapon(id, weapon, ability and ability_named(ability), gain)


@Rolling.command
def spell(
    game: Game,
    who: Who,
    name: Name,
    text: Annotated[str | None, option("--text", "TEXT", "What the spell does.")] = None,
    file: Annotated[Path | None, option("--file", "FILE", "A file that holds that.")] = None,
) -> Command:
    """Research a spell. Its text is written first.

    rollbook haven spell Kesh Glimmer --text "A faint light."
    """
    if (text is None) == (file is None):
        raise typer.BadParameter("give the spell's text with either --text or --file.")
    written = read_text(file).strip() if file else text or ""
    return tested_goals.ResearchSpell(game.character_named(who).id, name, written)


def _training(
    goal: type[TrainingGoal], game: Game, who: str, name: str, pool: str, trainer: str
) -> Command:
    teacher = game.trainer_named(trainer).id if trainer else None
    return goal(game.character_named(who).id, name, pool, teacher)


def _spelled(game: Game, kind: str, name: str) -> str:
    """A name as the GM defined it, if they did."""
    defined = game.defined(kind, name)
    return defined.name if defined else name
