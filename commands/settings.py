"""The rule settings."""

from typing import NamedTuple

from commands.actor import Request, action, query
from commands.entering import enter
from ledger.game.settings import SetRule, all_settings, parse_setting
from ledger.game.state import Definition, Rules
from projections.entries import EntryView


class RulesView(NamedTuple):
    settings: Rules
    causes: dict[str, str]  # the entry that changed each, if any has
    defined: list[tuple[str, Definition]]  # each with its kind


@query
def show(request: Request) -> RulesView:
    game = request.game
    kinds = sorted(game.definitions.items())
    defined = [(kind, each) for kind, definitions in kinds for each in definitions.values()]
    return RulesView(all_settings(game.format, game.rules), dict(game.causes), defined)


@action
def change(request: Request, setting: str, value: str) -> EntryView:
    return enter(request, SetRule(*parse_setting(request.game.format, setting, value)))
