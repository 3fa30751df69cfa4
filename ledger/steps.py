"""What someone could do next, as data. A front end makes it a command line, or a button."""

from pathlib import PurePath
from typing import NamedTuple, Self


class Blank(NamedTuple):
    """A value that only the person can supply."""

    label: str = ""  # if not the input's own


BLANK = Blank()


class More(NamedTuple):
    """In place of a sheet value: so much more than it is."""

    amount: int


class Step:
    """An action, by its name, with values for some of its inputs."""

    def __init__(self, action: str, /, **values: object) -> None:
        self.action, self.values = action, values
        self.gm = False  # whether only a GM can take it
        self.campaign: PurePath | None = None  # its folder, if not the one in use

    @classmethod
    def for_gm(cls, action: str, /, **values: object) -> Self:
        step = cls(action, **values)
        step.gm = True
        return step

    def at(self, campaign: PurePath | None) -> Self:
        self.campaign = campaign
        return self

    def __str__(self) -> str:
        return self.action


class Option(NamedTuple):
    """An input of the action in hand, such as `dice`."""

    name: str

    def __str__(self) -> str:
        return f'"{self.name.replace("_", " ")}"'


class Phrase(str):
    """Text that mentions steps or options. It reads plainly as it is, and keeps them as data.

    The template is always Rollbook's own wording. Anyone else's text goes in as a part.
    """

    template: str
    parts: tuple[object, ...]

    def __new__(cls, template: str, *parts: object) -> Self:
        phrase = super().__new__(cls, template.format(*parts))
        phrase.template, phrase.parts = template, parts
        return phrase
