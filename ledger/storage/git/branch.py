"""Keeping the user's own branch in step with the remote, so that plain git goes on working.

Sync does not depend on any of this. The branch only ever gains commits, and only when that changes
no file but Rollbook's. Whatever else the remote has is the user's to pull.
"""

from collections.abc import Container

from ledger.storage.folder import COMPANIONS, has_companion, is_own
from ledger.storage.git.remote import Remote
from ledger.storage.git.repository import Item, Repository, Tree
from ledger.storage.git.sites import Site

_UNFINISHED = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


def follow(remote: Remote, site: Site, tip: str, branches: Container[str], author: str) -> bool:
    """`tip` is the site's commit after the sync. Returns whether there is more there to pull."""
    repository, git = remote.repository, remote.git
    head = repository.commit_id("HEAD")
    if not _tracks(remote, site, branches, born=head is not None):
        return False
    branch = repository.branch if head else site.branch
    upstream = {"remote": remote.name, "merge": f"refs/heads/{site.branch}"}
    repository.configure({f"branch.{branch}.{key}": value for key, value in upstream.items()})
    git("update-ref", f"refs/remotes/{remote.name}/{site.branch}", tip)
    if head is None:
        git("symbolic-ref", "HEAD", f"refs/heads/{branch}")

    base = head if head in (None, tip) else git.ask("merge-base", head or "", tip)
    if base == tip:
        return False
    ours, theirs = repository.tree(head), repository.tree(tip)
    shared = ours if base == head else repository.tree(base)
    edits = {p: item for p, item in _edits(ours, theirs).items() if _ours(repository, p, item)}
    others = [
        path
        for path, item in _edits(shared, theirs).items()
        if item != ours.get(path) and path not in edits
    ]
    if others and head is None and not (repository.directory / "index").exists():
        _start_as_a_clone(repository, tip)
    else:
        _stage(repository, edits, none="0" * len(tip))
        if others:
            return True
    if head and base != head:
        message = "Merge campaign entries"
        tip = repository.commit(f"{remote.refs}outgoing", [head, tip], edits, message, author)
    git("update-ref", "-m", "Sync campaign entries", f"refs/heads/{branch}", tip, head or "")
    return False


def _tracks(remote: Remote, site: Site, branches: Container[str], born: bool) -> bool:
    repository = remote.repository
    local = repository.branch
    if not (remote.name and local) or site.prefix != repository.prefix:
        return False
    if any((repository.directory / sign).exists() for sign in _UNFINISHED):
        return False
    if not born:
        return not repository.refs("refs/heads/")
    upstream = repository.config.get(f"branch.{local}.merge", local).removeprefix("refs/heads/")
    if repository.config.get(f"branch.{local}.remote", remote.name) != remote.name:
        return False
    renamed = upstream not in branches and upstream in ("master", "main")
    return upstream == site.branch or renamed


def _edits(before: Tree, after: Tree) -> dict[str, Item | None]:
    return {path: after.get(path) for path in before | after if before.get(path) != after.get(path)}


def _ours(repository: Repository, path: str, item: Item | None) -> bool:
    name = path.removeprefix(repository.prefix)
    if not path.startswith(repository.prefix):
        return False
    if name not in COMPANIONS:
        return is_own(name)
    as_written = item is not None and item.id == repository.blob_id(COMPANIONS[name])
    return as_written and has_companion(repository.git.directory / repository.prefix, name)


def _stage(repository: Repository, edits: dict[str, Item | None], none: str) -> None:
    lines = (
        f"{item.mode} {item.id}\t{path}\0" if item else f"0 {none}\t{path}\0"
        for path, item in edits.items()
    )
    repository.git("update-index", "-z", "--index-info", input="".join(lines))


def _start_as_a_clone(repository: Repository, tip: str) -> None:
    """A new repository takes the files that the remote was made with, where it has none."""
    repository.git("read-tree", tip)
    directory = repository.git.directory / repository.prefix
    for name in COMPANIONS:
        if has_companion(directory, name):
            (directory / name).unlink()
    repository.git.ask("checkout-index", "--all", "--quiet")  # without --force, it replaces nothing
