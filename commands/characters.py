"""Adding characters, and changing their sheets."""

from typing import Annotated

from commands.framework.options import Who, argument
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.terminal import columns
from commands.framework.ways import Reading
from commands.framework.writing import Acting, Ordering
from commands.readers.assignments import check_new_name, read_assignments
from commands.render.sheets import no_characters
from ledger import outside
from ledger.campaign import Campaign
from ledger.game.keys import CHARACTER_FIELDS
from ledger.game.model import Command
from ledger.game.names import new_id
from ledger.game.sheets import AddCharacter, Rename, Retire, SetSheet
from ledger.game.state import Game
from ledger.secrecy import with_rows_read
from projections.sheet import sheets_of

_VALUES = "Sheet values, such as str=14 or money+=20. See: character template."


@Acting.command
def add(
    pen: Pen,
    name: Annotated[str, argument("NAME", "The character's name.")],
    values: Annotated[list[str] | None, argument("KEY=VALUE", _VALUES)] = None,
) -> Reply:
    """Add a character.

    rollbook character add Mira str=14 athletics=3 money=200
    """
    check_new_name(pen.game, name)
    set, add = read_assignments(
        pen.game, values, CHARACTER_FIELDS, pen.game.now.clock.time, new=True
    )
    who = new_id(name, outside.random_bytes)
    return pen.reply(pen.order(AddCharacter(name, who=who, set=set, add=add)))


@Ordering.command
def change(
    game: Game, who: Who, values: Annotated[list[str], argument("KEY=VALUE", _VALUES)]
) -> Command:
    """Change a character's sheet. KEY= clears a value.

    rollbook character set Mira money+=50 athletics.points+=4
    """
    character = game.character_named(who)
    set, add = read_assignments(game, values, CHARACTER_FIELDS, character.time(game.now))
    return SetSheet(who=character.id, set=set, add=add)


@Ordering.command
def rename(
    game: Game, who: Who, name: Annotated[str, argument("NAME", "The new name.")]
) -> Command:
    """Rename a character.

    rollbook character rename Mira "Mira Vance"
    """
    return Rename(game.character_named(who).id, name)


@Ordering.command
def retire(game: Game, who: Who) -> Command:
    """Take a character out of play. The sheet and its history stay.

    rollbook character retire Tobin
    """
    return Retire(game.character_named(who).id)


@Reading.command
def roster(campaign: Campaign) -> Reply:
    """List the characters.

    rollbook character list
    """
    sheets = sheets_of(with_rows_read(campaign, campaign.game), retired=True)
    rows = [
        (each.name, each.player or "the GM", "retired" if each.retired else each.time)
        for each in sheets
    ]
    empty = [no_characters(campaign.is_gm)]
    return Reply(sheets, columns([("Character", "Played by", ""), *rows], 0) if rows else empty)
