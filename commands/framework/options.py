"""Declaring arguments and options, and completing the names that they take."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from ledger.errors import Refusal, explained
from ledger.game.skills import ABILITIES, known_skills
from ledger.game.state import Game

Names = Callable[[Game], Iterable[str]]


def argument(metavar: str, about: str, names: Names | None = None) -> Any:
    return typer.Argument(
        metavar=metavar, description=about, show_default=False, autocompletion=_completer(names)
    )


def option(name: str, metavar: str, about: str, names: Names | None = None) -> Any:
    return typer.Option(
        name,
        metavar=metavar,
        description=about,
        show_default=False,
        autocompletion=_completer(names),
    )


def flag(name: str, about: str) -> Any:
    return typer.Option(name, description=about)


def characters(game: Game) -> list[str]:
    return [who.name for who in game.characters.values() if not who.retired]


def trainers(game: Game) -> list[str]:
    return [trainer.name for trainer in game.trainers.values()]


def members(game: Game) -> list[str]:
    return list(game.members.values())


def abilities(game: Game) -> list[str]:
    return list(ABILITIES)


def skills(game: Game) -> list[str]:
    """Every skill, and the specialties and knowledges that are on any sheet."""
    sheets = (*game.characters.values(), *game.trainers.values())
    keys = {key.partition(".")[0] for sheet in sheets for key in sheet.numbers}
    return [*known_skills(game), *sorted(key for key in keys if "/" in key or ":" in key)]


def _completer(names: Names | None) -> Callable[..., list[str]] | None:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        from commands.framework.session import Session

        session = Session(ctx.find_root().params.get("directory"))
        try:
            with explained():
                found = session.copy.use(
                    lambda campaign: list(names(campaign.game) if names else ())
                )
        except Refusal:
            return []
        # Names ignore letter case, but a shell offers only what starts exactly as typed.
        words, start = filter(None, map(_as_one_word, found)), len(incomplete)
        return [incomplete + w[start:] for w in words if w[:start].lower() == incomplete.lower()]

    return complete if names else None


def _as_one_word(name: str) -> str:
    """A spelling that any shell takes as it is, or nothing. Spaces and hyphens are alike."""
    word = "-".join(name.split())
    return word if all(letter.isalnum() or letter in "-_/:." for letter in word) else ""


Who = Annotated[str, argument("WHO", "A character.", characters)]
Entry = Annotated[str, argument("ENTRY", "An entry's id, or the start of it.")]
