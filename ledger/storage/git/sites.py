"""Where in a repository a campaign is: on which branches, and in which folder of each."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from ledger.storage.folder import JOURNALS, MARKER, Marker, is_journal, read_marker
from ledger.storage.git.repository import FILE_MODES, Item, Repository, Tree

MARKER_LIMIT = 10_000  # bytes


class Site(NamedTuple):
    """One folder on one branch."""

    branch: str
    commit: str | None  # None if the branch is still to be made
    prefix: str
    tree: Tree  # the whole commit's
    marker: Marker | None = None  # None if it is missing or unreadable

    def journals(self) -> dict[str, Item]:
        """By their paths within the campaign's folder."""
        inside = (
            (path.removeprefix(self.prefix), item)
            for path, item in self.tree.items()
            if path.startswith(self.prefix) and item.mode in FILE_MODES
        )
        return {name: item for name, item in inside if is_journal(name)}

    def obstacle(self, name: str) -> str | None:
        """A file of someone's that writing this one would replace."""
        parts = (path := self.prefix + name).split("/")
        above = ("/".join(parts[:end]) for end in range(1, len(parts)))
        below = (each for each in self.tree if each.startswith(f"{path}/"))
        return next(filter(self.tree.__contains__, above), None) or next(below, None)


def sites_in(
    repository: Repository, tips: Mapping[str, str], familiar: Container[str] = ()
) -> Iterator[Site]:
    """Every folder that has a marker, or one of the `familiar` journal files."""
    for branch, commit in sorted(tips.items()):
        tree = repository.tree(commit)
        found = {
            path.removesuffix(MARKER): item
            for path, item in tree.items()
            if path.rpartition("/")[2] == MARKER and item.mode in FILE_MODES
        }
        small = {prefix: item.id for prefix, item in found.items() if item.size <= MARKER_LIMIT}
        markers = dict(zip(small, map(read_marker, repository.blobs(small.values())), strict=True))
        prefixes = {prefix for prefix, marker in markers.items() if marker}
        for path in tree:
            prefix, folder, rest = path.rpartition(f"{JOURNALS}/")
            if folder + rest in familiar and prefix[-1:] in ("", "/"):
                prefixes.add(prefix)
        for prefix in sorted(prefixes):
            yield Site(branch, commit, prefix, tree, markers.get(prefix))
