"""The shared branch: finding it, fetching it and pushing to it. Never with force."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Refusal, hint
from ledger.storage.git import Git, GitFailed, Repository, without_password

SYNCED = "refs/rollbook/synced"  # the remote's commit when it was last merged or pushed


class Remote:
    def __init__(self, repository: Repository, name: str, branch: str, local_branch: str) -> None:
        self.repository, self.git = repository, repository.git
        self.name, self.branch, self.local_branch = name, branch, local_branch
        self.tracking = f"refs/remotes/{name}/{branch}"

    @classmethod
    def of(cls, repository: Repository) -> "Remote":
        """The current branch's upstream, or the one that it would get."""
        git = repository.git
        for sign in ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD"):
            if (repository.git_directory / sign).exists():
                raise Refusal(
                    "git is in the middle of a merge or rebase here. Finish it, or give it up with "
                    "git merge --abort or git rebase --abort. Then sync again."
                )
        local = (git.ask("symbolic-ref", "--quiet", "HEAD") or "").removeprefix("refs/heads/")
        if not local:
            raise Refusal(
                "git is not on a branch here. Go back to one with git switch -, and sync."
            )
        name = git.ask("config", f"branch.{local}.remote")
        if name and name != ".":
            branch = git.ask("config", f"branch.{local}.merge") or local
            return cls(repository, name, branch.removeprefix("refs/heads/"), local)
        names = git("remote").splitlines()
        return cls(repository, names[0] if len(names) == 1 else "origin", local, local)

    @property
    def url(self) -> str | None:
        return self.git.ask("config", f"remote.{self.name}.url")

    @contextmanager
    def moved_to(self, url: str) -> Iterator[None]:
        """Points the remote at `url`, and back again if what follows fails."""
        old = self.url
        if old and self.repository.prefix and local_url(old, self.git.directory) != url:
            raise Refusal(
                f"This campaign is inside a larger repository that syncs with "
                f"{without_password(old)}. Leave out --remote to use that, or move the folder out."
            )
        self.git("remote", "set-url" if old else "add", "--", self.name, url)
        try:
            yield
        except Refusal:
            self.git(
                "remote", *(("set-url", "--", self.name, old) if old else ("remove", self.name))
            )
            raise

    def fetch(self) -> str | None:
        """The branch's commit there, if it has the branch."""
        # A pattern, because naming a branch that is not there yet would be an error.
        branches = f"+refs/heads/{self.branch}*:{self.tracking}*"
        try:
            self.git("fetch", "--quiet", "--prune", "--no-tags", "--", self.name, branches)
        except GitFailed as failure:
            raise unreachable(self.url or self.name, failure) from None
        return self.repository.commit_id(self.tracking)

    def push(self) -> None:
        target = f"HEAD:refs/heads/{self.branch}"
        self.git("push", "--quiet", "--no-follow-tags", "--set-upstream", "--", self.name, target)

    def mark_synced(self, commit: str) -> None:
        self.git("update-ref", SYNCED, commit)


def start_repository(folder: Path, url: str) -> None:
    """Makes a campaign folder a repository, on the branch that a clone of `url` would be on."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        git = Git(Path(scratch))
        try:
            git("clone", "--quiet", "--bare", "--depth=1", "--", url, ".")
        except GitFailed as failure:
            raise unreachable(url, failure) from None
        branch = git.ask("symbolic-ref", "--short", "HEAD") or "main"
    Git(folder)("init", "--quiet", f"--initial-branch={branch}")


def local_url(url: str, relative_to: Path | None = None) -> str:
    """A path made absolute, since git would read it from the repository's folder."""
    path = (relative_to or Path()) / url
    return str(path.resolve()) if "://" not in url and len(url) < 1000 and path.is_dir() else url


def unreachable(url: str, failure: GitFailed) -> Refusal:
    return Refusal(
        f"Could not reach {without_password(url)}. Check the address, your connection, and that "
        f"you have been given access. Play goes on meanwhile, and nothing is lost. "
        f"(git said: {failure.said})"
    )


def denied(url: str, failure: GitFailed) -> Refusal:
    return Refusal(
        f"{without_password(url)} did not accept your entries. Ask its owner for write access. "
        f"They are safe here, and you can send them as a file. (git said: {failure.said})",
        hint("sync"),
        hint("export", "bundle.yaml"),
    )
