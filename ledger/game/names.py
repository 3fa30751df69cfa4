"""How names are compared, looked up and turned into lasting ids."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Annotated, TypeVar

from msgspec import Meta

from ledger.errors import Refusal
from ledger.steps import Step

T = TypeVar("T")

NAME_LIMIT = 200
TEXT_LIMIT = 20_000

Id = Annotated[str, Meta(pattern=r"^[a-z0-9-]{1,64}\Z")]


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which names are equal: case is ignored, and ` `, `-` and `_` are alike."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", name).casefold().strip())


def slug(name: str) -> str:
    """A few ASCII letters of a name, safe in a file name on any system."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters))[:24].rstrip("-") or "x"


def new_id(name: str, random_bytes: Callable[[int], bytes]) -> str:
    """Unique by its random part alone, since names in most scripts have the same slug."""
    return f"{slug(name)}-{random_bytes(8).hex()}"


def check_name(name: str) -> None:
    if not name.strip():
        raise Refusal("A name cannot be empty.")
    if len(name) > NAME_LIMIT:
        raise Refusal(f"A name can have {NAME_LIMIT} characters; this one has {len(name):,}.")


def check_text(text: str, what: str) -> None:
    if not text.strip():
        raise Refusal(f"The {what} is empty. Write something in it.")
    if len(text) > TEXT_LIMIT:
        raise Refusal(f"A {what} can have {TEXT_LIMIT:,} characters; this one has {len(text):,}.")


def near_miss(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that `name` is most likely a slip for."""
    from difflib import get_close_matches

    by_fold = {fold(each): each for each in known}
    matches = get_close_matches(fold(name[:NAME_LIMIT]), by_fold, n=1, cutoff=likeness)
    return by_fold[matches[0]] if matches else None


def unknown(kind: str, name: str, known: Iterable[str], *steps: Step) -> Refusal:
    """The refusal for a name that means nothing: a suggestion, never a guess."""
    known = list(known)
    reason = f'There is no {kind} "{name[:NAME_LIMIT]}".'
    if close := near_miss(name, known):
        return Refusal(f'{reason} Did you mean "{close}"?', *steps)
    if 0 < len(known) <= 10:
        reason += f" Choose from: {', '.join(known)}."
    return Refusal(reason, *steps)


def find(kind: str, name: str, known: Mapping[str, T], *steps: Step) -> T:
    wanted = fold(name)
    for each, value in known.items():
        if fold(each) == wanted:
            return value
    raise unknown(kind, name, known, *steps)


def choose(kind: str, name: str, choices: Iterable[str]) -> str:
    return find(kind, name, {choice: choice for choice in choices})
