"""Getting a first copy of a shared campaign."""

import re
import shutil
from pathlib import Path

from ledger.errors import Refusal, hint
from ledger.game.names import slug
from ledger.storage.folder import MARKER, Folder
from ledger.storage.git import Git, GitFailed, without_password
from ledger.storage.remote import local_url, unreachable


def default_directory(url: str) -> Path:
    return Path(slug(re.split(r"[/\\:]", url.rstrip("/\\"))[-1].removesuffix(".git")))


def clone(url: str, directory: Path) -> Folder:
    """Clones `url`, and finds the campaign in it: on any branch, and in any one folder."""
    if (directory / MARKER).exists():
        raise Refusal(
            f"{directory} already holds a campaign. Join from inside it, or name a new folder.",
            hint("-C", directory, "join", "--as", "NAME"),
        )
    if directory.is_file() or any(directory.glob("*")):
        raise Refusal(f"{directory} is not empty. Name a new folder after the address.")
    try:
        Git(Path())("clone", "--quiet", "--", local_url(url), str(directory))
    except GitFailed as failure:
        raise unreachable(url, failure) from None

    git = Git(directory)
    for branch in ("HEAD", *git("for-each-ref", "--format=%(refname)", "refs/remotes").split()):
        files = (git.ask("ls-tree", "-r", "-z", "--name-only", branch) or "").split("\0")
        folders = [(directory / file).parent for file in files if Path(file).name == MARKER]
        if folders and branch != "HEAD":
            git("checkout", "--quiet", "-B", branch.split("/", 3)[3], "--track", branch)
        if len(folders) == 1:
            return Folder.at(folders[0])
        if folders:
            raise Refusal(
                f"That repository, now in {directory}, holds several campaigns. Join one of them.",
                *(hint("-C", folder, "join", "--as", "NAME") for folder in folders),
            )
    shutil.rmtree(directory, ignore_errors=True)
    raise Refusal(
        f"There is no campaign at {without_password(url)} yet. "
        "Ask the GM to run rollbook sync --remote with that address."
    )
