"""Users' text stays text, wherever it goes."""

import csv
import io
import re

import pytest
import yaml

from tests.support.group import Group, copy_of

AWKWARD = ["no", "010", "12:30", "1e3", "1492-02-30", "null", "[bold]x", "<script>", "=1+1"]


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_names_and_notes_stay_exactly_that_text(gm, tmp_path, text):
    gm.run(["character", "add", text, "--note", text])
    entry = yaml.safe_load(gm.journals()[0].read_text())[-1]
    assert (entry["command"]["name"], entry["note"]) == (text, text)

    fresh = copy_of(gm, tmp_path, "fresh")
    assert fresh.sheet(text).name == text
    assert f"New character: {text} ({text})" in fresh.says("log")
    note = list(csv.DictReader(io.StringIO(fresh.text("log --csv"))))[-1]["note"]
    assert note == (f"'{text}" if re.match("[0-9=]", text) else text)


def test_a_name_is_readable_in_the_journal_and_safe_in_a_file_name(tmp_path):
    name = 'Éowyn "Ash": II'
    group = Group(tmp_path)
    seat = group.asking(name, "eowyn")
    assert "Éowyn" in "".join(path.read_text(encoding="utf-8") for path in seat.journals())
    assert all(re.fullmatch(r"[a-z0-9-]+", path.parent.name) for path in seat.journals())
    assert group.gm.run("sync").requests[0].name == name


def test_escape_codes_and_line_breaks_cannot_forge_output(gm):
    nasty = "a\x1b[2J\x9b1m\u202eb\nforged\rline"
    entry = gm.run(["character", "add", nasty, "--note", nasty])
    assert entry.note == nasty
    lines = [
        "log",
        "log --csv",
        "log --markdown",
        "show",
        "status",
        f"why {entry.id}",
        "log --json",
    ]
    for shown in [*map(gm.text, lines), gm.call(["wait", nasty + "x", "1h"]).err]:
        assert not re.search("[\x1b\x9b\u202e\r]|^forged", shown, re.MULTILINE)


def test_markdown_neither_formats_nor_pings(gm):
    gm.run(["note", "**bold** ||spoiler|| [x](y) @everyone"])
    line = gm.text("log --markdown").splitlines()[-1]
    assert line.endswith("\\*\\*bold\\*\\* \\|\\|spoiler\\|\\| \\[x\\](y) @\u200beveryone")


def test_csv_beyond_ascii_is_marked_for_excel(gm):
    assert gm.text("log --csv").startswith("id,")
    gm.run("note Éowyn")
    assert gm.text("log --csv").startswith("\ufeffid,")


def test_a_search_is_never_sql(table):
    table.run(["note", "100% of 'it'"])
    found = [len(table.run(["log", "--grep", text])) for text in ("0% OF 'it", "%%", "' OR 1 --")]
    assert found == [1, 0, 0]
