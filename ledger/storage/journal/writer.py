"""Writing entries into journal files. Each file is replaced whole, or not at all."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ledger import outside
from ledger.history.entry import read_entry
from ledger.storage.files import replace_file
from ledger.storage.folder import JOURNALS, is_own
from ledger.storage.journal.files import Contents, Journals
from ledger.storage.journal.yaml_writer import entry_text

SEGMENT_ENTRIES = 250
SEGMENT_BYTES = 2**20
_AT_ONCE = 10_000


class _Copy(NamedTuple):
    journal: str
    n: int
    id: str
    device: str
    arrival: int
    text: bytes


class JournalWriter:
    """Files are `journal/<member>-<journal>/<number of the first entry>.yaml`."""

    def __init__(self, journals: Journals, slug_of: Callable[[str], str], attic: Path) -> None:
        self.journals = journals
        self.slug_of = slug_of  # by device
        self.attic = attic  # where a file goes before any of its text is dropped

    def write(self, arrivals: Sequence[int]) -> None:
        for start in range(0, len(arrivals), _AT_ONCE):
            copies = self._copies(arrivals[start : start + _AT_ONCE])
            for _, group in groupby(copies, key=lambda copy: copy.journal):
                left = list(group)
                while left:
                    left = left[self._write_some(left) :]

    def clean(self, name: str) -> None:
        """Leaves only a file's authentic entries in it."""
        self._rewrite(name, [])

    def replace(self, name: str, text: bytes) -> None:
        """Puts another copy's version of a file in place of ours. It is still to be taken in."""
        if self.journals.contents(name).damage:
            self._set_aside(name)
        self._put(name, [text])

    def remove(self, name: str) -> None:
        self._set_aside(name)
        (self.journals.folder / name).unlink()
        self.journals.forget(name)

    def _write_some(self, copies: list[_Copy]) -> int:
        """Writes the leading copies that belong in one file, and returns how many they were."""
        first, sizes = copies[0], self.journals.sizes
        directory = self._directory(first)
        pattern = re.compile(re.escape(directory) + r"/([0-9]{6,16})\.yaml")
        files = {int(match[1]): match[0] for match in map(pattern.fullmatch, sizes) if match}
        start = max((n for n in files if 0 <= first.n - n < SEGMENT_ENTRIES), default=first.n)
        name = files.get(start, f"{directory}/{start:06}.yaml")
        contents = self.journals.contents(name)
        room = SEGMENT_BYTES - sizes.get(name, 0)
        appendable = first.n > contents.last and contents.extensible and not contents.damage
        if first.n > max(contents.last, start) and not (appendable and len(first.text) <= room):
            # A full, damaged or reformatted file is left as it is.
            start, name, room = first.n, f"{directory}/{first.n:06}.yaml", SEGMENT_BYTES
            contents, appendable = self.journals.contents(name), True

        end = min([start + SEGMENT_ENTRIES, *(n for n in files if n > start)])
        taken: list[_Copy] = []
        for copy in copies:
            room -= len(copy.text)
            if taken and (copy.n >= end or room < 0):
                break
            taken.append(copy)
        if appendable:
            self._save(name, self.journals.read(name), contents, taken)
        else:
            self._rewrite(name, taken)
        return len(taken)

    def _rewrite(self, name: str, more: list[_Copy]) -> None:
        if copies := sorted({*self._copies(self.journals.contents(name).arrivals), *more}):
            self._set_aside(name)
            self._save(name, b"", Contents([], []), copies)
        else:
            self.remove(name)

    def _set_aside(self, name: str) -> None:
        self.attic.mkdir(exist_ok=True)
        kept = self.attic / f"{outside.random_bytes(4).hex()}-{name.rpartition('/')[2]}"
        kept.write_bytes(self.journals.read(name))

    def _put(self, name: str, chunks: list[bytes]) -> None:
        path = self.journals.folder / name
        for directory in (path.parent.parent, path.parent):
            if directory.is_symlink():
                raise OSError(0, "it is a link, not a folder", str(directory))
            directory.mkdir(exist_ok=True)
        replace_file(path, chunks)

    def _save(self, name: str, old: bytes, contents: Contents, copies: list[_Copy]) -> None:
        if old and not old.endswith(b"\n"):
            old += b"\n"
        self._put(name, [old, *(copy.text for copy in copies)])

        line = old.count(b"\n") + 1
        for copy in copies:
            contents.arrivals.append(copy.arrival)
            contents.lines.append(line)
            line += copy.text.count(b"\n")
        contents.last, contents.extensible = copies[-1].n, True
        self.journals.remember(name, contents, (self.journals.folder / name).stat())

    def _directory(self, copy: _Copy) -> str:
        names = (name for name in self.journals.sizes if f"-{copy.journal}/" in name)
        existing = (name.rpartition("/")[0] for name in names if is_own(name))
        return min(existing, default="") or f"{JOURNALS}/{self.slug_of(copy.device)}-{copy.journal}"

    def _copies(self, arrivals: Iterable[int]) -> list[_Copy]:
        copies = []
        for arrival in arrivals:
            signed = self.journals.store.entry(arrival)
            entry = read_entry(signed.body)
            text = entry_text(signed)
            copies.append(_Copy(entry.journal, entry.n, signed.id, entry.device, arrival, text))
        return sorted(copies)
