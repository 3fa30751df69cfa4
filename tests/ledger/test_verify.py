import re
import shutil

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.group import copy_of, hand_over


@pytest.fixture
def played(table):
    table.script(
        "practice Mira athletics --dice 10,3 --note 'By the river'",
        "train Mira athletics --trainer Borin --helper Tobin",
        "haven turn",
        "haven save Kesh poison --trainer Oda",
        "roll 4d6kh3",
    )
    table.run("undo --yes")
    return table


def paths_in(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_in(value[key], (*path, key))
    else:
        yield path


def changed(value):
    if isinstance(value, int):
        return not value if isinstance(value, bool) else value + 1
    return ("b" if value[0] == "a" else "a") + value[1:]


@settings(max_examples=120)
@given(data=st.data())
def test_any_one_changed_value_names_its_entry(played, tmp_path_factory, data):
    (path,) = played.journals()
    original = path.read_bytes()
    entries = yaml.safe_load(original)
    index, *steps, last = data.draw(st.sampled_from(list(paths_in(entries))))
    id, holder = entries[index]["id"], entries[index]
    for step in steps:
        holder = holder[step]
    holder[last] = changed(holder[last])
    path.write_text(yaml.safe_dump(entries, default_flow_style=None, width=10_000))
    try:
        for seat in (played, copy_of(played, tmp_path_factory.mktemp("copy"), "fresh")):
            (fault,) = seat.faults()
            assert (fault.entry, fault.file) == (id, path.relative_to(played.folder).as_posix())
            assert id[:8] in fault.message
            assert fault.line > 0
    finally:
        path.write_bytes(original)


def without_entry(path, index):
    entries = re.split(r"(?m)^(?=- id:)", path.read_text())[1:]
    gone = re.search(r"[0-9a-f]{64}", entries.pop(index))[0]
    path.write_text("".join(entries))
    return gone


def test_a_removed_entry_is_caught_by_a_later_one(played, tmp_path):
    gone = without_entry(played.journals()[0], 8)
    assert gone[:8] in copy_of(played, tmp_path, "fresh").faults()[0].message


def test_a_removed_last_entry_is_caught_by_the_store_and_put_back(played):
    files = played.files()
    gone = without_entry(played.journals()[0], -1)
    assert [fault.entry for fault in played.faults()] == [gone]
    assert "rollbook repair" in played.warnings()
    assert played.run("repair").restored == 1
    assert (played.files(), played.warnings()) == (files, "")


def test_a_removed_last_entry_is_caught_by_git_and_put_back(played):
    digest = played.digest
    played.git("init", "--quiet")
    played.git("add", "-A")
    played.git("commit", "-m", "Play")
    gone = without_entry(played.journals()[0], -1)
    played.git("commit", "-am", "Tidy")
    shutil.rmtree(played.home)
    assert [fault.entry for fault in played.faults()] == [gone]
    assert played.run("repair").from_git == 1
    assert (played.digest, played.faults()) == (digest, [])


@pytest.mark.parametrize(
    "reformat",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: re.sub(r"(?m)^(?=.)", "    ", text),
        lambda text: "# A comment\n" + text.replace("\n- id", "  # and one more\n\n- id"),
        lambda text: text.rstrip("\n"),
        lambda text: f"---\n{text}...\n",
        lambda text: yaml.safe_dump(yaml.safe_load(text), indent=4),
    ],
)
def test_reformatting_gives_no_finding_and_appending_still_works(table, tmp_path, reformat):
    (path,) = table.journals()
    path.write_bytes(reformat(path.read_text()).encode())
    assert table.verify().findings == []
    table.run("roll d20")
    fresh = copy_of(table, tmp_path, "fresh")
    assert (fresh.verify().findings, fresh.entries) == ([], table.entries)


def test_every_finding_comes_in_one_run_with_place_cause_and_remedy(played):
    (path,) = played.journals()
    text = path.read_text().replace("By the river", "By the sea").replace("4d6kh3", "4d6 [", 1)
    path.write_text(text.replace("name: Tobin", "name: [Tobin", 1))
    faults = played.faults()
    assert len(faults) == 3
    lines = path.read_text().splitlines()
    for fault in faults:
        assert fault.entry in "".join(lines[max(0, fault.line - 6) : fault.line])
        assert "repair" in fault.remedy
    assert played.call("verify").code == 1

    digest = played.digest
    played.run("repair")
    assert (played.faults(), played.digest) == ([], digest)


def test_verify_needs_no_key_and_leaves_no_trace(played, tmp_path):
    fresh = copy_of(played, tmp_path, "fresh")
    assert fresh.verify().digest == played.digest
    assert not fresh.home.exists()


def test_an_overtaken_entry_is_a_notice(table, tmp_path):
    second = copy_of(table, tmp_path, "second")
    second.run("join --recover", table.run("key").recovery_code)
    table.run("character set Mira money=0")
    second.script("note pause", "train Mira athletics --trainer Borin")
    hand_over(second, table)
    assert [each.status for each in table.run("review")] == ["refused"]
    assert [finding.severity for finding in table.verify().findings] == ["notice"]


def test_play_under_an_admission_that_a_removal_overtook_is_no_fault(group):
    hal, zed = group.asking("Hal"), group.asking("Zed")
    group.gm.run("sync")
    group.gm.run("member admit Hal --gm")
    group.sync(hal)
    hal.run("member admit Zed")
    for seat in (hal, zed):
        seat.run("sync")
    rolled = zed.run("roll d20")
    zed.run("sync")
    group.gm.run("member remove Hal --yes")
    assert "deleted" not in group.gm.call("sync").err
    assert (group.gm.entry(rolled.id).status, group.gm.faults()) == ("refused", [])
    assert "admit that device again" in group.gm.says("verify")
