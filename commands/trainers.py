"""Adding and changing trainers."""

from typing import Annotated

from commands.framework.options import argument, option, trainers
from commands.framework.reply import Reply
from commands.framework.terminal import columns
from commands.framework.ways import Reading
from commands.framework.writing import Ordering
from commands.readers.assignments import Assignments, check_new_name, read_assignments
from ledger import outside
from ledger.campaign import Campaign
from ledger.errors import Refusal
from ledger.game.keys import TRAINER_FIELDS
from ledger.game.model import Command
from ledger.game.names import new_id
from ledger.game.sheets import AddTrainer, RemoveTrainer, SetSheet
from ledger.game.state import Game
from projections.sheet import values_of

Name = Annotated[str, argument("NAME", "The trainer's name.", trainers)]
Values = Annotated[
    list[str] | None,
    argument("KEY=VALUE", "Levels and scores, such as athletics=6, wis=14 or teaches=wis."),
]
Price = Annotated[str | None, option("--price", "N", "The cost of one New Era attempt.")]
Takes = Annotated[str | None, option("--takes", "DURATION", "The time of one. Default: 1d.")]


@Ordering.command
def add(
    game: Game, name: Name, values: Values = None, price: Price = None, takes: Takes = None
) -> Command:
    """Add a trainer.

    rollbook trainer add Borin athletics=6 athletics/climbing=3
    """
    check_new_name(game, name)
    set, add = _assignments(game, values, price, takes, new=True)
    return AddTrainer(name, who=new_id(name, outside.random_bytes), set=set, add=add)


@Ordering.command
def change(
    game: Game, name: Name, values: Values = None, price: Price = None, takes: Takes = None
) -> Command:
    """Change what a trainer teaches or charges.

    rollbook trainer set Borin athletics=7 price=50
    """
    set, add = _assignments(game, values, price, takes)
    if not set and not add:
        raise Refusal("Say what to change, such as athletics=7 or price=50.")
    return SetSheet(who=game.trainer_named(name).id, set=set, add=add)


@Ordering.command
def remove(game: Game, name: Name) -> Command:
    """Remove a trainer. Past training stays.

    rollbook trainer remove Borin
    """
    return RemoveTrainer(game.trainer_named(name).id)


@Reading.command
def roster(campaign: Campaign) -> Reply:
    """List the trainers, and what each teaches.

    rollbook trainer list
    """
    game = campaign.game
    offers = dict(sorted((each.name, values_of(game, each)) for each in game.trainers.values()))
    rows = [(name, ", ".join(f"{k} {v}" for k, v in each.items())) for name, each in offers.items()]
    way = "See: rollbook trainer add --help" if campaign.is_gm else "A GM can add them."
    return Reply(
        [{"name": name, "values": values} for name, values in offers.items()],
        columns(rows, 0) if rows else [f"There are no trainers yet. {way}"],
    )


def _assignments(
    game: Game, values: list[str] | None, price: str | None, takes: str | None, new: bool = False
) -> Assignments:
    options = {"price": price, "takes": takes}
    given = [f"{key}={value}" for key, value in options.items() if value is not None]
    return read_assignments(game, [*(values or ()), *given], TRAINER_FIELDS, now=0, new=new)
