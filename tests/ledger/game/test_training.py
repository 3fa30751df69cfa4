import pytest

TRAIN = "train Mira athletics --trainer Borin"


@pytest.mark.parametrize(
    ("line", "sums", "result", "levels", "locked"),
    [
        ("athletics --dice 12", (17, 17), "success", (4, 1), True),
        ("athletics --dice 2", (7, 17), "critical-failure", (3, 1), True),
        ("athletics --dice 3", (8, 17), "failure", (3, 1), False),
        ("athletics/climbing --dice 19", (25, 15), "critical-success", (3, 2), False),
        ("athletics/climbing --dice 18", (24, 15), "success", (3, 2), True),
        ("athletics --helper Tobin --dice 12,8", (26, 27), "failure", (3, 1), False),
    ],
)
def test_worked_examples(table, line, sums, result, levels, locked):
    entry = table.run(f"train Mira {line} --trainer Borin")
    sheet = table.sheet("Mira")
    assert (entry.total, entry.difficulty, entry.result) == (*sums, result)
    assert (sheet.skills["athletics"].level, sheet.skills["athletics/climbing"].level) == levels
    assert (sheet.money, bool(sheet.lockouts)) == (140, locked)


def test_the_output_shows_the_working(table):
    first, *working = table.text(f"{TRAIN} --dice 12").splitlines()
    assert first.startswith("Mira trains Athletics with Borin")
    assert working == [
        "  Roll        12 (table) + 3 level + 2 str = 17",
        "  Difficulty  20 + 3 level - 6 trainer     = 17    Success",
        "  Athletics 3 → 4. Paid 60. No more Athletics training until day 9 00:00.",
    ]


def test_a_lockout_is_over_at_its_last_instant(table):
    table.run(f"{TRAIN} --dice 12")
    table.run("wait Mira 6d23h59m")
    assert "locked out" in table.refusal(TRAIN)

    table.run("wait Mira 1m")
    assert table.run(f"{TRAIN} --dice 10").result == "failure"


def test_a_lockout_covers_specialties_and_other_trainers_but_not_practice(table):
    table.script(f"{TRAIN} --dice 12", "trainer add Hild athletics=9 athletics/climbing=3")
    assert "locked out" in table.refusal("train Mira athletics/climbing --trainer Hild")
    assert table.run("practice Mira athletics --dice 8").result == "failure"


def test_the_trainee_must_be_below_the_trainer(table):
    table.run("character set Mira athletics=6")
    assert "must be below the trainer's level" in table.refusal(TRAIN)
    assert table.run("train Mira athletics/climbing --trainer Borin --dice 5").result == "failure"
    assert "does not teach stealth" in table.refusal("train Mira stealth --trainer Borin")


def test_a_specialty_needs_a_trainer_of_its_skill_too(table):
    table.run("trainer add Hild athletics/climbing=3")
    assert "not teach athletics." in table.refusal("train Mira athletics/climbing --trainer Hild")


def test_only_a_character_with_money_must_be_able_to_pay(table):
    table.run("character set Mira money=59")
    assert "charges 60, and Mira has only 59" in table.refusal(TRAIN)
    entry = table.run("train Tobin athletics --trainer Borin --dice 10")
    assert {"type": "paid", "who": entry.command.who, "amount": 60} in entry.events
    assert table.sheet("Tobin").money is None


def test_price_and_time_come_from_the_attempt_then_the_trainer(table):
    table.script("trainer set Borin --price 5 --takes 2h", f"{TRAIN} --dice 5")
    table.run(f"{TRAIN} --dice 5 --price 0 --takes 30m")
    sheet = table.sheet("Mira")
    assert (sheet.money, sheet.time) == (195, "day 1 02:30")


def test_everyone_starts_when_the_last_helper_is_free(table):
    table.run("wait Tobin 5h")
    assert table.run(f"{TRAIN} --helper Tobin --dice 12,9").game_time == "day 1 05:00"
    assert table.sheet("Tobin").time == table.sheet("Mira").time == "day 2 05:00"
    assert table.sheet("Tobin").lockouts == []


def test_points_already_earned_are_kept(table):
    table.script("character set Mira athletics.points=7", f"{TRAIN} --dice 12")
    assert table.sheet("Mira").skills.athletics.points == 7


def test_a_removed_trainer_no_longer_teaches(table):
    table.script(f"{TRAIN} --dice 5", "trainer remove Borin")
    assert "no trainer" in table.refusal(TRAIN)
    assert [each.name for each in table.run("trainer list")] == ["Oda"]
    assert "with Borin" in table.says("log Mira")
