"""Steps and options, spelled as this command line takes them."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath

from commands.cli.parsing import command_for
from commands.cli.terminal import Line, to_type
from ledger.steps import BLANK, Blank, More, Option, Phrase, Step


def said(text: object) -> str:
    """Any text, with the steps and options that it mentions."""
    match text:
        case Phrase():
            return text.template.format(*map(said, text.parts))
        case Step():
            return command_line(text, blanks=False)
        case Option(name):
            return "-C" if name == "campaign" else "--" + name.replace("_", "-")
    return str(text)


def command_line(step: Step, *, blanks: bool = True) -> str:
    """With `blanks`, capitals stand for whatever it needs and the step does not give."""
    inputs = (
        (
            None if each.param_type_name == "argument" else each.opts[0],
            each.metavar,
            each.name,
            each.required,
        )
        for each in command_for(step.action).params
    )
    return spelled(step, (each if blanks else (*each[:3], False) for each in inputs))


def to_take(step: Step) -> Line:
    return to_type(command_line(step))


def spelled(step: Step, inputs: Iterable[tuple[str | None, str, str, bool]]) -> str:
    """Each input is its option if it is one, its placeholder, its name, and if it is needed."""
    words: list[object] = [*_campaign(step.campaign), *step.action.split()]
    values = dict(step.values)
    for option, placeholder, name, needed in inputs:
        value = values.pop(name, BLANK if needed else None)
        if value is True:
            words.append(option)
        elif value is not None:
            for word in _words(value, placeholder):
                words += [option, word] if option else [word]
    assert not values, f"{step.action} has no input {values}"
    return quoted_line(*words)


def quoted_line(*words: object) -> str:
    """A `rollbook` command line that is safe to paste, whatever names it holds."""
    texts = (word.as_posix() if isinstance(word, PurePath) else str(word) for word in words)
    return " ".join(["rollbook", *map(_quoted, texts)])


def _campaign(folder: PurePath | None) -> list[object]:
    if folder is None:
        return []
    here = Path.cwd().resolve()
    if here.is_relative_to(folder):
        return []
    return ["-C", folder.relative_to(here) if folder.is_relative_to(here) else folder]


def _words(value: object, placeholder: str) -> list[object]:
    match value:
        case Blank(label):
            return [label or placeholder]
        case list():
            return value
        case dict():
            return [_assignment(*pair) for pair in value.items()]
    return [value]


def _assignment(key: str, value: object) -> str:
    if isinstance(value, More):
        return f"{key}+={value.amount}"
    return f"{key}={value.label if isinstance(value, Blank) else value}"


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=+-][\w./:=+,@-]*", word):
        return word
    # Double quotes are the only kind that every shell on Windows and macOS shares.
    if sys.platform != "win32":
        return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
    # No quoting of these means the same to cmd.exe and to PowerShell.
    return "NAME" if re.search(r'["$`%\u201c-\u201e]|\\$', word) else f'"{word}"'
