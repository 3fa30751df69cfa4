"""`odds`: any action's own command line, weighed instead of entered."""

from dataclasses import dataclass
from typing import Annotated

from commands import haven, newera
from commands.framework.options import argument, option
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.ways import Call, Declared, Reading, Standalone
from commands.render.chances import odds_lines, roll_odds_lines
from ledger.errors import Refusal
from ledger.game.roll_checks import check_typed
from projections.odds import odds

TURNS_LIMIT = 50


class Weighing(Reading):
    """For a function of the game, which returns a command."""

    def perform(self, session: Session, call: Call) -> Reply:
        game = session.campaign.game
        chances = odds(game, call(game), self.turns_ahead())
        return Reply(chances, odds_lines(chances))

    def turns_ahead(self) -> int:
        return 0


@dataclass(repr=False, eq=False)
class WeighingGoals(Weighing):
    turns: Annotated[int, option("--turns", "N", "How many turns to look ahead. Default: 5.")] = 5

    def turns_ahead(self) -> int:
        if not 1 <= self.turns <= TURNS_LIMIT:
            raise Refusal(f"--turns runs from 1 to {TURNS_LIMIT}.")
        return self.turns


def _weighed(action: Declared, way: type[Weighing] = WeighingGoals) -> Declared:
    aim = action.summary.partition(".")[0].partition(",")[0].partition(" (")[0]
    example = action.example.replace("rollbook", "rollbook odds", 1).partition(" --dice")[0]
    return Declared(action.function, way, f"The chances if you {aim[0].lower()}{aim[1:]}.", example)


practice = _weighed(newera.practice, Weighing)
train = _weighed(newera.train, Weighing)
check = _weighed(newera.check, Weighing)
feat = _weighed(haven.feat)
skill = _weighed(haven.skill)
tool = _weighed(haven.tool)
ability = _weighed(haven.ability)
save = _weighed(haven.save)
random = _weighed(haven.random)
mastery = _weighed(haven.mastery)
spell = _weighed(haven.spell)


@Standalone.command
def roll(
    session: Session, expression: Annotated[list[str], argument("EXPRESSION", "Such as 4d6kh3.")]
) -> Reply:
    """The chance of each total of a roll.

    rollbook odds roll 4d6kh3
    """
    from projections.roll_odds import roll_odds

    check_typed(text := " ".join(expression))
    chances = roll_odds(text)
    return Reply(chances, roll_odds_lines(chances.outcomes, chances.average, chances.exact))
