"""Running the user's own git, so that their credentials and hosts work."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ledger.errors import Refusal
from ledger.storage.folder import JOURNALS, OWN_FILES
from ledger.storage.journals import is_segment

# Set by git for its hooks, and by some editors. They would point every call at another repository.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_SETTINGS = ("core.safecrlf=false", "log.showSignature=false", "diff.relative=false")


class GitMissing(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Sharing needs git, which is not installed here. Get it from git-scm.com. Meanwhile "
            "everything else works, and you can swap a file with export and import."
        )


class GitFailed(Refusal):
    def __init__(self, command: str, said: str) -> None:
        lines = [
            line for line in said.splitlines() if line.strip() and not line.startswith("hint:")
        ]
        self.said = without_password(" ".join(lines)[:600])
        super().__init__(f"git {command} failed: {self.said}")


class Git:
    def __init__(self, directory: Path, heartbeat: Path | None = None) -> None:
        self.directory = directory
        self.heartbeat = heartbeat  # touched before each call; see `clear_stale_locks`
        self.environment = {k: v for k, v in os.environ.items() if k not in _REDIRECTIONS}
        self.environment |= {"LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "1"}
        if not (sys.stdin and sys.stdin.isatty()):
            self.environment.setdefault("GIT_TERMINAL_PROMPT", "0")

    def output(self, *args: str, input: bytes = b"", **environment: str) -> bytes:
        if self.heartbeat:
            self.heartbeat.touch()
        options = [word for setting in _SETTINGS for word in ("-c", setting)]
        try:
            done = subprocess.run(
                ["git", *options, "-C", self.directory, *args],
                input=input,
                capture_output=True,
                env=self.environment | environment,
            )
        except FileNotFoundError:
            raise GitMissing from None
        if done.returncode:
            raise GitFailed(args[0], done.stderr.decode(errors="replace"))
        return done.stdout

    def __call__(self, *args: str, input: str = "", **environment: str) -> str:
        return os.fsdecode(self.output(*args, input=os.fsencode(input), **environment)).rstrip("\n")

    def ask(self, *args: str) -> str | None:
        """For the commands that say no by failing."""
        try:
            return self(*args)
        except GitFailed:
            return None

    def fields(self, *args: str) -> list[str]:
        """For the commands that were given -z."""
        return [field.lstrip("\n") for field in self(*args).split("\0") if field.strip("\n")]


class Repository:
    """The repository around a campaign folder, which may be one folder of many in it."""

    def __init__(self, top: Path, prefix: str, git_directory: Path, heartbeat: Path | None) -> None:
        self.git = Git(top, heartbeat)
        self.prefix = prefix  # the campaign folder's path in it: empty, or ending in /
        self.git_directory = git_directory
        self.paths = [prefix + name for name in (*OWN_FILES, JOURNALS)]

    @classmethod
    def around(cls, folder: Path, heartbeat: Path | None = None) -> "Repository | None":
        try:
            where = Git(folder)(
                "rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"
            )
        except GitFailed as failure:
            if "not a git repository" in failure.said:
                return None
            raise
        top, git_directory, *prefix = where.split("\n")
        return cls(Path(top), "".join(prefix), Path(git_directory), heartbeat)

    def owns(self, path: str) -> bool:
        """Whether Rollbook wrote this file. Others in its folder may be a GM's private notes."""
        name = path.removeprefix(self.prefix)
        journal = name.startswith(f"{JOURNALS}/") and is_segment(name.rpartition("/")[2])
        return path.startswith(self.prefix) and (name in OWN_FILES or journal)

    def commit_id(self, name: str) -> str | None:
        return self.git.ask("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")

    def contains(self, commit: str, ancestor: str) -> bool:
        return commit == ancestor or self.git.ask("merge-base", ancestor, commit) == ancestor

    def commit(self, message: str, author: str) -> None:
        """Commits the campaign's files, even if ignored, and leaves all else as it is."""
        listed = self.git.fields("ls-files", "-z", "--modified", "--others", "--", *self.paths)
        if changed := sorted(set(filter(self.owns, listed))):
            self.git("update-index", "--add", "--remove", "-z", "--stdin", input="\0".join(changed))
        options = ("--cached", "--name-only", "--no-renames", "-z")
        if staged := list(filter(self.owns, self.git.fields("diff", *options, "--", *self.paths))):
            self.git(
                *("commit", "--quiet", "--no-verify", "--no-gpg-sign", f"--message={message}"),
                *("--only", "--pathspec-from-file=-", "--pathspec-file-nul"),
                input="\0".join(staged),
                **self.identity(author),
            )

    def identity(self, author: str) -> dict[str, str]:
        """Stands in for a name and address that the user never told git."""
        if self.git.ask("config", "user.name") and self.git.ask("config", "user.email"):
            return {}
        ours = {"NAME": author, "EMAIL": f"{author}@rollbook.invalid"}
        names = {
            f"GIT_{role}_{part}": ours[part] for role in ("AUTHOR", "COMMITTER") for part in ours
        }
        return {name: value for name, value in names.items() if not os.environ.get(name)}


def clear_stale_locks(git_directory: Path, killed_at: float) -> None:
    """Removes the lock files that git left when a sync was killed, and no one else's."""

    def left_behind() -> list[Path]:
        locks = []
        for path in (*git_directory.glob("*.lock"), *git_directory.glob("refs/**/*.lock")):
            with suppress(FileNotFoundError):
                if -1 <= path.stat().st_mtime - killed_at <= 30:
                    locks.append(path)
        return locks

    deadline = time.monotonic() + 2  # git may have outlived the sync, and still be at work
    while left_behind() and time.monotonic() < deadline:
        time.sleep(0.05)
    for path in left_behind():
        path.unlink(missing_ok=True)


def without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)
