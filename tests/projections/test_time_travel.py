import pytest


@pytest.fixture
def amended(table, world):
    table.typo = table.run("train Mira athletics --trainer Borin --dice 7")
    table.run("mark session-1")
    world.pass_time(days=7)
    table.script("clock set day 12", "character set Mira money=1", "character add Newcomer")
    table.run(f"ruling amend {table.typo.id} --dice 17")
    return table


@pytest.mark.parametrize("point", ["session-1", "2027-03-01", "day 11", "{typo}"])
def test_a_sheet_as_it_was_and_as_it_was_known(amended, point):
    at = ["show", "Mira", "--at", point.format(typo=amended.typo.id[:8])]
    was, known = amended.run(at), amended.run([*at, "--as-known"])
    assert (was.money, was.skills.athletics.level, known.skills.athletics.level) == (140, 4, 3)


def test_a_character_did_not_always_exist(amended):
    assert "had not been added" in amended.refusal("show Newcomer --at session-1")


def test_replay_can_stop_at_a_point(table):
    digest, entries = table.digest, table.entries
    table.script("mark here", "character set Mira money=1")
    replayed = table.run("replay --to here")
    assert (replayed.digest, replayed.entries) == (digest, entries + 1)


def test_what_if_prints_the_differences_and_writes_nothing(table):
    entry = table.run("practice Mira athletics --dice 8,3")
    table.run("rules set newera.practice-difficulty 16")
    files, digest = table.files(), table.digest
    replayed = table.run("replay --with newera.practice-difficulty=12")
    assert [change.id for change in replayed.changes] == [entry.id]
    assert replayed.differences == [
        {"character": "Mira", "key": "athletics.points", "before": None, "after": 3}
    ]
    assert "none → 3" in table.text("replay --with newera.practice-difficulty=12")
    assert (table.files(), table.digest) == (files, digest)


def test_replay_notices_a_wrong_cache_and_rebuilds_it(table):
    def corrupt(campaign):
        campaign.game.character_named("Mira").numbers["money"] = 9999
        campaign.timeline.query("BEGIN")
        campaign.timeline.commit()

    table.copy.use(corrupt)
    assert table.sheet("Mira").money == 9999
    code, out, _ = table.call("replay")
    assert (code, "differed" in out, table.sheet("Mira").money) == (1, True, 200)


def test_a_game_time_goes_by_when_each_thing_happened(table):
    table.run("wait Mira 9d")
    trained = table.run("train Mira athletics --trainer Borin --dice 12")
    practised = table.run("practice Tobin athletics --dice 15,3")
    mira, tobin = (table.run(["show", who, "--at", "day 2"]) for who in ("Mira", "Tobin"))
    assert (mira.money, mira.skills.athletics.level, tobin.skills.athletics.points) == (200, 3, 3)
    assert table.run("show Mira --at 'day 10'").money == 140
    since = {each.id for each in table.run("log --since 'day 5'")}
    assert (trained.id in since, practised.id in since) == (True, False)
    assert table.run("replay --to 'day 2'").same


def test_a_ruling_on_the_very_first_entry_hides_no_later_one(gm):
    dispute = gm.run(["dispute", gm.log()[0].id, "The title"])
    gift = gm.script("character add Pip money=0", "character set Pip money+=50")[1]
    gm.script(*["note x"] * 200, "mark here")
    gm.script(f"ruling dismiss {dispute.id}", f"undo {gift.id}")
    assert gm.run("show Pip --at here --as-known").money == 50
