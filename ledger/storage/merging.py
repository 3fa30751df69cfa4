"""Joining the remote's commits to ours, with no conflict and no merge left half done.

The merged commit is built apart from the working tree, then checked out in one step. Where both
sides changed a file, the remote's wins. For a journal that loses nothing: the store has our
entries, and sync writes them back.
"""

from collections.abc import Iterable

from ledger.errors import Refusal
from ledger.storage.folder import MARKER, read_marker
from ledger.storage.git import GitFailed, Repository
from ledger.storage.remote import Remote


def refuse_other_campaign(repository: Repository, theirs: str, campaign: str) -> None:
    if _campaign_in(repository, theirs) not in (None, campaign):
        raise Refusal(
            "The remote holds a different campaign. Give this one an empty repository of its own, "
            "or get that one with rollbook join."
        )


def refuse_other_commits(repository: Repository, shared: Iterable[str]) -> None:
    """Pushing would publish every commit of the user's that the remote has not had."""
    for path in _unpushed_paths(repository, shared):
        if not path.startswith(repository.prefix):
            raise Refusal(
                f"You have unpushed commits outside the campaign ({path}), and sync will not "
                "publish them for you. Push them yourself with git push, then sync. Or, to share "
                "the campaign alone, move its folder out of this repository."
            )


def merge(remote: Remote, theirs: str, marks: list[str], author: str) -> bool:
    """Brings HEAD up to `theirs`. Returns whether the remote's history had been rewritten.

    `marks` are commits of ours that the remote is known to have had.
    """
    repository, git = remote.repository, remote.git
    ours = git("rev-parse", "HEAD")
    base = git.ask("merge-base", ours, theirs)
    rewritten = any(not repository.contains(theirs, mark) for mark in marks)
    if rewritten or base is None:
        _refuse_own_commits(repository, [theirs, *marks])
        git("update-ref", f"refs/rollbook/abandoned/{ours}", ours)  # for repair, and for people
        base = None
    if base == theirs:
        return False

    changes = _our_changes(repository, base, ours, theirs)
    merged = theirs
    if changes or base not in (ours, None):
        index = {"GIT_INDEX_FILE": str(repository.git_directory / "rollbook-index")}
        git("read-tree", theirs, **index)
        git("update-index", "-z", "--index-info", input="".join(changes), **index)
        parents = ("-p", ours, "-p", theirs) if base else ("-p", theirs)
        merged = git(
            *("commit-tree", "--no-gpg-sign", *parents, "-m", "Merge campaign entries"),
            git("write-tree", input="", **index),
            **repository.identity(author),
        )
    try:
        git("checkout", "--quiet", "--no-overwrite-ignore", "-B", remote.local_branch, merged)
    except GitFailed as failure:
        raise Refusal(
            "Files that you have changed were also changed on the remote, so nothing was merged. "
            f"Commit, stash or move them, then sync again. (git said: {failure.said})"
        ) from None
    return rewritten


def _our_changes(repository: Repository, base: str | None, ours: str, theirs: str) -> list[str]:
    """Index lines for what we changed and they did not. With no base, for what they lack."""
    git = repository.git
    empty = git("hash-object", "-t", "tree", "--stdin")

    def changed(since: str, commit: str, *paths: str) -> dict[str, str]:
        fields = git.fields("diff-tree", "-r", "-z", "--no-renames", since, commit, "--", *paths)
        return {
            path: f"{record.split()[1]} {record.split()[3]}\t{path}\0"
            for record, path in zip(fields[::2], fields[1::2], strict=True)
        }

    taken = changed(base or empty, theirs)
    lines = {
        path: line
        for path, line in changed(base or empty, ours).items()
        if path not in taken and (base or repository.owns(path))
    }
    if _campaign_in(repository, theirs) is None:
        lines |= changed(empty, ours, repository.prefix + MARKER)
    return list(lines.values())


def _refuse_own_commits(repository: Repository, shared: Iterable[str]) -> None:
    for path in _unpushed_paths(repository, shared):
        if not repository.owns(path):
            raise Refusal(
                f"The remote's history was rewritten, or is unrelated, and you have commits of "
                f"your own ({path}). Move them onto it with git pull --rebase, then sync again."
            )


def _unpushed_paths(repository: Repository, shared: Iterable[str]) -> list[str]:
    if repository.commit_id("HEAD") is None:
        return []
    options = ("--format=", "--name-only", "--no-renames", "-c", "-z")
    return repository.git.fields("log", *options, "HEAD", *(f"^{each}" for each in shared), "--")


def _campaign_in(repository: Repository, commit: str) -> str | None:
    text = repository.git.ask("cat-file", "blob", f"{commit}:{repository.prefix}{MARKER}")
    marker = read_marker((text or "").encode(errors="replace"))
    return marker.campaign if marker else None
