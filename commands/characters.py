"""Adding characters, and changing their sheets. Values are typed as `KEY=VALUE`."""

from collections.abc import Sequence
from typing import NamedTuple

from commands.actor import Request, action, query
from commands.assignments import check_new_name, read_assignments
from commands.entering import enter
from ledger import outside
from ledger.game.model import FORMAT
from ledger.game.names import new_id
from ledger.game.sheets.commands import AddCharacter, Rename, Retire, SetSheet
from ledger.game.sheets.schema import schema_of
from ledger.game.state import Game
from ledger.writing.hidden_tables import with_rows_read
from projections.entries import EntryView
from projections.sheets import SheetView, sheets_of


@action
def add(request: Request, name: str, values: Sequence[str] = (), during: str = "") -> EntryView:
    game = request.game
    check_new_name(game, name)
    set, add = read_assignments(game, values, game.now.clock.time, new=True)
    return enter(
        request,
        AddCharacter(name, who=new_id(name, outside.random_bytes), set=set, add=add),
        during,
    )


@action
def change(request: Request, who: str, values: Sequence[str]) -> EntryView:
    character = request.game.character_named(who)
    set, add = read_assignments(request.game, values, character.time(request.game.now))
    return enter(request, SetSheet(who=character.id, set=set, add=add))


@action
def rename(request: Request, who: str, name: str) -> EntryView:
    return enter(request, Rename(request.game.character_named(who).id, name))


@action
def retire(request: Request, who: str) -> EntryView:
    return enter(request, Retire(request.game.character_named(who).id))


@query
def everyone(request: Request) -> list[SheetView]:
    """The retired too."""
    return sheets_of(with_rows_read(request.author, request.game), retired=True)


class Template(NamedTuple):
    keys: dict[str, str]  # what each holds
    columns: list[str]  # the usual ones of a spreadsheet
    stems: str  # what the open-ended keys can be


def template() -> Template:
    """For a new campaign, so that it needs none."""
    schema = schema_of(Game(FORMAT))
    shared, *systems = schema.parts
    own = sorted((part.columns for part in systems), key=len)
    usual = [*shared.columns, *(key for columns in own for key in columns)]
    return Template(
        {key: field.about for key, field in schema.character.items()},
        ["name", "player", *sorted(usual, key=lambda key: schema[key].numeric)],
        schema.stems.about if schema.stems else "",
    )
