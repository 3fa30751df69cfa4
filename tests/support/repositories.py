"""What people do with plain git, around a campaign."""

from tests.support.group import seat_in
from tests.support.seat import git


def bare(directory, name="remote.git"):
    git(directory, "init", "--quiet", "--bare", "--initial-branch=main", name)
    return directory / name


def commit(repository, name, text):
    (repository / name).write_text(text)
    git(repository, "add", "--force", name)
    git(repository, "commit", "-m", f"Write {name}")
    return git(repository, "rev-parse", "HEAD")


def script(path, *lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    path.chmod(0o755)
    return path


def paths_ever_in(repository):
    return set(git(repository, "log", "--all", "-m", "--name-only", "--format=").split())


def joined(directory, name, remote="remote.git"):
    seat = seat_in(directory, name.lower())
    seat.run(["join", directory / remote, seat.folder, "--as", name])
    return seat
