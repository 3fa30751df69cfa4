"""A newcomer's first hour, from end to end."""

import shutil

from tests.support.group import Group, found

PARTY = """\
Our campaign;;;;;;
Name;Player;Strength;Athletics;Athletics Points;Athletics Lockout;Money
Mira;Ana;14;3;12;day 185;200
Tobin;Sam;12;0;;;90
Ilse;Priya;9;1;4;;410
Dov;Theo;15;2;;;180
Kesh;Jo;13;5;49;;0
"""


def test_moving_a_six_month_old_campaign_in_from_a_spreadsheet(tmp_path):
    (tmp_path / "party.csv").write_text(PARTY, encoding="utf-8-sig")
    (tmp_path / "rolls.csv").write_text("who,die,face\n" + "Sam,d20,11\nAna,d20,4\n" * 3)
    gm = found(tmp_path)
    gm.run("clock set 'day 183' --span 2w")
    gm.run("character import party.csv")
    gm.run("trainer add Borin athletics=6")
    assert gm.run("rolls import rolls.csv").added == 6

    assert len(gm.run("member list")) == 6
    assert "locked out of athletics training until day 185" in gm.refusal(
        "train Mira athletics --trainer Borin"
    )
    gm.run("practice Kesh athletics --dice 8,1")
    assert gm.sheet("Kesh").skills.athletics.points == 50
    assert gm.verify().findings == []


def test_a_game_night_at_one_laptop_with_three_typos(table):
    table.script("member add Ana", "character set Mira player=Ana", "mark game-night")
    table.run("check Tobin stealth --dc 12 --dice 15")
    table.run("undo")  # it was Mira who rolled
    table.run("check Mira stealth --dc 12 --dice 15")
    misread = table.run("practice Mira athletics --dice 6")
    overpaid = table.run("character set Mira money+=500")
    table.run("train Mira athletics --trainer Borin --dice 5")

    table.run(f"ruling amend {misread.id[:4]} --dice 16,2")
    table.run(f"ruling amend {overpaid.id[:4]} money+=50")
    mira = table.sheet("Mira")
    assert (mira.skills.athletics.points, mira.money) == (2, 190)
    assert len(table.run("log Tobin --since game-night")) == 1
    assert table.run("review") == []


def test_two_weeks_of_downtime_with_one_player_who_installs_nothing(group, tmp_path):
    gm = group.gm
    gm.script("member add Theo", "character set Tobin player=Theo", "rules set dice.players sealed")
    gm.run("clock advance 1d --span 2w")
    group.sync()
    group.ana.script("train Mira athletics --trainer Borin", "practice Mira stealth --times 8")
    group.sam.run("haven feat Kesh Cleave --trainer Oda")
    assert {each.roller for each in gm.run("practice Tobin logic --times 5")} == {"Theo"}
    group.sync()

    assert {entry.status for entry in group.ana.log()} == {"applied"}
    assert group.ana.run("status").unanswered == []
    gm.run("report downtime.html")
    assert "Tobin practises Logic" in (tmp_path / "downtime.html").read_text(encoding="utf-8")


def test_my_17_was_recorded_as_a_7_and_sams_dice_are_rigged(group, world):
    gm = group.gm
    gm.run("train Mira athletics --trainer Borin --dice 7")
    world.pass_time(days=21)
    gm.script("practice Mira athletics --times 6", "roll 60d20 --as Kesh")

    (entry,) = gm.run("log Mira --face 7 --type train")
    assert "d20 showed 7: table" in gm.says(["why", entry.id[:8]])
    gm.run(f"ruling amend {entry.id[:8]} --dice 17 --yes")
    group.sync()
    assert group.ana.sheet("Mira").skills.athletics.level == 4

    faces = ",".join(str(20 - n % 8) for n in range(60))
    group.sam.run(f"roll 60d20 --dice {faces}")
    group.sync()
    verdicts = {each.source: each.verdict for each in group.ana.run("fairness Sam")}
    assert verdicts == {"local": "consistent", "table": "unusual"}


def test_losing_the_gms_laptop(group, tmp_path):
    code, digest = group.gm.run("key").recovery_code, group.sync()
    declared = group.ana.run("roll d20 --sealed")
    group.ana.run("sync")
    for path in (group.gm.folder, group.gm.home):
        shutil.rmtree(path)

    group.gm.run(["join", group.remote, group.gm.folder, "--recover"], code.lower())
    assert group.gm.digest == digest
    group.gm.run("haven turn")
    group.sync()
    assert group.ana.entry(declared.id).status == "applied"
    assert group.sam.verify().findings == []


def test_passing_a_leaving_players_character_on(tmp_path, table):
    group = Group(tmp_path, "Ana", "Sam", gm=table)
    ana, sam = group.players
    table.run("character set Mira player=Ana")
    group.sync()
    ana.run("practice Mira athletics --dice 10,3")
    group.sync()

    assert "rollbook character set Mira player=NAME" in table.says("member remove Ana --yes")
    table.run("character set Mira player=Sam")
    group.sync()
    sam.run("practice Mira athletics --dice 10,4")
    assert "was removed" in ana.refusal("practice Mira athletics")
    assert sam.sheet("Mira").skills.athletics.points == 7
    assert [each.roller for each in sam.run("log Mira --type practice")] == ["Ana", "Sam"]
