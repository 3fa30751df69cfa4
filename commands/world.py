"""Definitions and rule settings."""

import re
from typing import Annotated

from commands.framework.options import abilities, argument
from commands.framework.reply import Reply
from commands.framework.terminal import Line, columns
from commands.framework.ways import Reading
from commands.framework.writing import Ordering
from ledger.campaign import Campaign
from ledger.game.model import Command
from ledger.game.settings import format_setting, parse_setting
from ledger.game.skills import ability_named
from ledger.game.state import Game
from ledger.game.world import Define, SetRule

Name = Annotated[str, argument("NAME", "Its name.")]
Ability = Annotated[str, argument("ABILITY", "str, dex, con, int, wis or cha.", abilities)]


@Ordering.command
def define_skill(
    game: Game,
    name: Name,
    ability: Annotated[list[str], argument("ABILITY", "One ability, or two.", abilities)],
) -> Command:
    """Add a New Era skill.

    rollbook define skill sailing dex
    """
    names = re.split(r"[\s,+]+", " ".join(ability).strip(" ,"))
    return Define("skill", name, tuple(map(ability_named, names)))


@Ordering.command
def define_class(game: Game, name: Name, ability: Ability) -> Command:
    """Say which ability a class tests for a random ability.

    rollbook define class Fighter str
    """
    return Define("class", name, (ability_named(ability),))


@Ordering.command
def define_weapon(game: Game, name: Name, ability: Ability) -> Command:
    """Say which ability a weapon tests for mastery.

    rollbook define weapon longbow dex
    """
    return Define("weapon", name, (ability_named(ability),))


@Ordering.command
def define_feat(
    game: Game, name: Name, pieces: Annotated[list[str], argument("PIECE", "Its pieces, in order.")]
) -> Command:
    """List the pieces in which a feat is learned.

    rollbook define feat "Goat Puncher" "+1 to hit goats" "Stun a goat"
    """
    return Define("feat", name, tuple(pieces))


@Ordering.command
def define_project(game: Game, spell: Annotated[str, argument("SPELL", "Its name.")]) -> Command:
    """Mark a spell as too large to research in one roll.

    rollbook define project Wish
    """
    return Define("project", spell)


@Reading.command
def show_rules(campaign: Campaign) -> Reply:
    """Show the rule settings, and what the GM has defined.

    rollbook rules show
    """
    game = campaign.game
    settings = game.rules.by_name()
    rows = [
        (name, format_setting(value) + (f" ({game.causes[name]})" if name in game.causes else ""))
        for name, value in settings.items()
    ]
    defined = [
        (kind, each.name, "; ".join(each.values))
        for kind, definitions in sorted(game.definitions.items())
        for each in definitions.values()
    ]
    heading = [Line("Defined", "bold")] if defined else []
    return Reply(settings, [*columns(rows, 0), *heading, *columns(defined)])


@Ordering.command
def set_rule(
    game: Game,
    setting: Annotated[
        str, argument("SETTING", "As in: rules show.", lambda game: game.rules.by_name())
    ],
    value: Annotated[list[str], argument("VALUE", "Its new value.")],
) -> Command:
    """Change a rule setting, from now on. The past keeps the old one.

    rollbook rules set newera.practice-difficulty 12
    """
    return SetRule(*parse_setting(setting, " ".join(value)))
