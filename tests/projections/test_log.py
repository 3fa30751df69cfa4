import csv
import io

import pytest


@pytest.fixture
def played(table, world):
    table.script("member add Ana", "character set Mira player=Ana", "mark start")
    world.pass_time(days=7)
    table.lines = table.script(
        "practice Mira athletics/climbing --dice 7",
        "train Tobin athletics --trainer Borin --dice 17",
        "clock set day 12",
        "roll d20 --dice 7 --note 'For the Ferry'",
        "haven turn",
        "haven skill Kesh Arcana --dice 1",
    )
    return table


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("Tobin", [1]),
        ("--type skill-increased", [1]),
        ("--type Lockout", [1]),
        ("--type practice", [0]),
        ("--skill athletics", [0, 1]),
        ("--skill Athletics/Climbing", [0]),
        ("--skill arcana", [5]),
        ("--face 7", [0, 3]),
        ("Mira --face 7", [0]),
        ("--grep ferry", [3]),
        ("--grep borin", [1]),
        ("--by Ana", [0]),
        ("-n 2", [4, 5]),
    ],
)
def test_filters(played, options, expected):
    found = played.run(f"log --since start {options}")
    assert [each.id for each in found] == [played.lines[index].id for index in expected]


def test_since_takes_any_kind_of_point(played):
    points = ["start", "2027-03-08", played.lines[1].id[:7], "day 12"]
    assert [len(played.run(["log", "--since", point])) for point in points] == [6, 6, 4, 4]
    assert "not a real date" in played.refusal("log --since 2027-02-30")
    assert 'Did you mean "start"' in played.refusal("log --since strat")


def test_the_log_shows_twenty_unless_asked(gm):
    gm.script(*["note x"] * 30)
    assert (len(gm.run("log")), len(gm.run("log --all"))) == (20, 31)


def test_csv_has_a_row_for_each_entry(played):
    (row,) = csv.DictReader(io.StringIO(played.text("log Tobin --type train --csv")))
    expected = {"dice": "d20=17", "source": "table", "total": "18", "result": "success"}
    assert row.items() >= (expected | {"id": played.lines[1].id}).items()


def test_an_ambiguous_prefix_is_refused(gm):
    gm.script(*["note x"] * 40)
    firsts = [entry.id[0] for entry in gm.log()]
    assert "Give more of the id" in gm.refusal(["why", max(firsts, key=firsts.count)])


def test_a_skill_is_found_however_it_is_spaced_even_with_haven_in_play(table):
    practised, _ = table.script("practice Mira knowledge:history", "haven turn")
    assert [each.id for each in table.run(["log", "--skill", "knowledge: history"])] == [
        practised.id
    ]


def test_grep_finds_what_the_log_shows(table):
    turn, practised = table.script("haven turn", "practice Tobin logic --dice 1")
    for text, entry in {
        "Haven Turn": turn,
        "tobin practises logic: rolled 1, crit": practised,
    }.items():
        assert [each.id for each in table.run(["log", "--grep", text])] == [entry.id]
