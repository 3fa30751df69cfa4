"""Looking in git history for entries that were once in the journals."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ledger.storage.findings import Filed
from ledger.storage.folder import JOURNALS
from ledger.storage.git import GitFailed, GitMissing, Repository
from ledger.storage.segments import parse_segment

_DIFF = ("--raw", "--numstat", "--no-abbrev", "--no-renames", "--no-ext-diff", "-z")
_RAW = re.compile(r":\d+ \d+ ([0-9a-f]+) [0-9a-f]+ \w+\0([^\0]+)\0")
_SHRUNK = re.compile(r"(?:^|\0)(?:\d+|-)\t(?:[1-9]\d*|-)\t([^\0]+)")


def removed_entries(
    folder: Path, *, abandoned: bool = False, known: Callable[[str], bool] = lambda _: False
) -> Iterator[tuple[str, Filed]]:
    """The authentic entries, not `known`, of every journal file that later lost a line.

    Appending removes no line, so in an honest history there is nothing to read. Each entry comes
    with its file's name. `abandoned` also searches history that was rewound or rewritten.
    """
    try:
        repository = Repository.around(folder)
    except (GitMissing, GitFailed):
        return
    if repository is None or repository.commit_id("HEAD") is None:
        return
    git, journals = repository.git, repository.prefix + JOURNALS
    tips = ["HEAD"]
    if abandoned:
        tips += git(
            "for-each-ref", "--format=%(objectname)", "refs/rollbook", "refs/remotes"
        ).split()
        tips += filter(None, [repository.commit_id("ORIG_HEAD")])
    history = git("log", *_DIFF, "-m", "--full-history", "--format=%x01", *tips, "--", journals)
    diffs = [
        *history.split("\x01"),
        *(git("diff", *_DIFF, tip, "--", journals) for tip in set(tips)),
    ]

    blobs: dict[str, str] = {}
    for diff in diffs:
        shrunk = set(_SHRUNK.findall(diff))
        blobs |= {blob: path for blob, path in _RAW.findall(diff) if path in shrunk}
    for blob, path in blobs.items():
        if blob.strip("0") and repository.owns(path):
            text = git.output("cat-file", "blob", blob)
            segment = parse_segment(text, lambda entries: [known(e.signed.id) for e in entries])
            name = path.removeprefix(repository.prefix)
            yield from ((name, each) for each in segment.entries if not known(each.signed.id))
