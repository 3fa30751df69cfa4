"""Kills, races, full disks and damage: nothing acknowledged is ever lost."""

import errno
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.support.group import Group, copy_of, found, seat_in
from tests.support.seat import unwrapped


def finished_or_killed(seat, line, delay):
    """What a command printed before it, and any git that it started, was killed."""
    with seat.spawn(f"{line} --json", start_new_session=True) as process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(delay)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        out, err = process.communicate()
    assert process.returncode in (0, -signal.SIGKILL), err
    return out, process.returncode != 0


def test_kills_at_random_moments_lose_nothing_acknowledged(tmp_path, scale):
    group, chance = Group(tmp_path, "Ana"), random.Random(7)
    gm, (ana,) = group.gm, group.players
    group.sync()
    (tmp_path / "batch.txt").write_text("roll d6\n" * 30)
    lines = ["roll d20", "run batch.txt", "sync"]

    def duration(line):
        start = time.monotonic()
        assert gm.process(line).code == 0
        return time.monotonic() - start

    start_up, acknowledged, kills = duration("--version"), gm.ids(), 0
    takes = {line: duration(line) for line in lines}
    while kills < scale(15, 1000):
        line = lines[kills % 3]
        if line == "sync":
            acknowledged.add(ana.run("roll d4").id)
            ana.run("sync")
        before = gm.entries
        out, killed = finished_or_killed(gm, line, chance.uniform(start_up * 0.8, takes[line]))
        kills += killed
        if line != "sync" and out.endswith("\n"):
            data = json.loads(out)
            acknowledged |= {each["id"] for each in (data if isinstance(data, list) else [data])}
        if line != "sync":
            assert gm.entries - before in (0, 30 if line.startswith("run") else 1)
        else:
            # A git host cleans up after a client that vanishes. A folder has no one to do that.
            for lock in group.remote.rglob("*.lock"):
                lock.unlink()
            gm.run("sync")
        assert gm.warnings() == ""
    group.sync()
    assert acknowledged <= gm.ids() == ana.ids()
    assert gm.verify().findings == []


def test_eight_processes_from_first_open_break_no_limit(table, tmp_path):
    fresh = copy_of(table, tmp_path, "fresh")
    shutil.copytree(table.home / "keys", fresh.home / "keys")
    lines = ["practice Mira athletics --dice 9", "roll d20", "practice Mira athletics --dice 9"]
    with ThreadPoolExecutor(8) as pool:
        runs = pool.map(lambda _: [fresh.process(f"{line} --json") for line in lines], range(8))
        outcomes = [outcome for run in runs for outcome in run]
    refused = [each for each in outcomes if each.code]
    assert len(refused) == 6
    assert all("10 practice attempts" in each.err for each in refused)
    assert {json.loads(each.out)["id"] for each in outcomes if not each.code} <= fresh.ids()
    assert (fresh.entries, fresh.verify().findings) == (table.entries + 18, [])


@pytest.mark.parametrize("room", [0, 2_000, 20_000, 50_000, 100_000, 200_000])
def test_a_full_disk_writes_all_or_nothing(table, tmp_path, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    (tmp_path / "batch.txt").write_text(f"note {'x' * 2000}\n" * 20)
    before = table.entries
    code, _, err = table.process(
        "run batch.txt", preexec_fn=fill_disk, env={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert "Traceback" not in err
    assert code == 0 or "disk" in err
    assert table.entries == before + (0 if code else 20)
    assert copy_of(table, tmp_path, "fresh").entries == table.entries


def test_a_read_only_folder_keeps_the_entry_until_it_can_be_written(table, tmp_path, monkeypatch):
    real = os.open

    def read_only(path, flags, *more, **options):
        # Permissions do not bind root, which is who CI runs as.
        if str(path).startswith(f"{table.folder}{os.sep}") and flags & (os.O_WRONLY | os.O_RDWR):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)
        return real(path, flags, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", read_only)
        code, _, err = table.call("note kept")
        assert (code, "Your entries are safe" in unwrapped(err)) == (0, True)
        assert table.sheet("Mira").money == 200
    assert table.warnings() == ""
    assert copy_of(table, tmp_path, "fresh").log()[-1].command.text == "kept"


def garble(path):
    data = bytearray(path.read_bytes())
    data[4096:] = random.Random(1).randbytes(len(data) - 4096)
    path.write_bytes(data)


@pytest.mark.parametrize("names", [["store.db"], ["timeline.db"], ["store.db", "timeline.db"]])
@pytest.mark.parametrize(
    "harm",
    [os.unlink, garble, lambda p: p.write_bytes(b"junk" * 500), lambda p: os.truncate(p, 5000)],
)
def test_a_damaged_or_deleted_database_is_rebuilt(table, names, harm):
    digest, before = table.digest, table.ids()
    for name in names:
        harm(table.copy.directory / name)
    written = table.run("note after")
    assert (table.digest, table.ids()) == (digest, {*before, written.id})
    assert table.verify().findings == []


def test_deleted_journals_come_back_from_the_store(table):
    files = table.files()
    shutil.rmtree(table.folder / "journal")
    assert "still has everything" in table.warnings()
    table.run("repair")
    assert table.files() == files


def test_the_users_environment_changes_nothing(table, monkeypatch):
    digest = table.digest
    for prefix in ("", "STORE_"):
        monkeypatch.setenv(f"{prefix}PERSISTENCE_MODULE", "eventsourcing.postgres")
        monkeypatch.setenv(f"{prefix}CIPHER_KEY", "nonsense")
        monkeypatch.setenv(f"{prefix}COMPRESSOR_TOPIC", "no.such:Thing")
        monkeypatch.setenv(f"{prefix}SQLITE_DBNAME", ":memory:")
    assert table.process("note hello").code == 0
    assert (table.digest, table.log()[-1].command.text) == (digest, "hello")


@pytest.mark.parametrize(
    "name", ["my game", "Éowyn's", "what?mode=memory", "#1", "100%25", ":memory:"]
)
def test_odd_paths_change_nothing(tmp_path, name):
    (directory := tmp_path / name).mkdir()
    group = Group(directory, "Ana", gm=found(directory, name))
    rolled = group.gm.run("roll d20")
    group.sync()
    assert rolled.id in group.players[0].ids()
    assert (group.gm.copy.directory / "store.db").stat().st_size > 0


def test_a_large_first_open_is_read_by_spawned_workers(gm, tmp_path):
    gm.script(*[f"note {'x' * 19_000}"] * 200)
    assert len(gm.journals()) > 3
    assert max(path.stat().st_size for path in gm.journals()) <= 2**20
    fresh = seat_in(tmp_path, "fresh")
    fresh.folder = gm.folder
    assert json.loads(fresh.process("status --json").out)["entries"] == 201


def test_a_new_segment_starts_at_250_entries(gm):
    gm.script(*["note x"] * 260)
    assert [path.name for path in gm.journals()] == ["000001.yaml", "000251.yaml"]
