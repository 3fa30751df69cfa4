"""A campaign that holds every command and event of the format."""

from ledger.history.membership.commands import RaiseFormat
from tests.support.forgery import forge
from tests.support.group import WORKED_EXAMPLES, Group


def play_everything(directory):
    rows, rolls = directory / "rows.txt", directory / "rolls.csv"
    rows.write_text("1-5 Parry\n6 Riposte\n")
    rolls.write_text("who,die,face,note,date\nSam,d20,13,Before the ledger,2026-11-02\n")
    group = Group(directory, "Ana", "Zed")
    gm, (ana, _) = group.gm, group.players
    gm.script(
        *WORKED_EXAMPLES,
        "member add 'Éowyn \"Ash\": II'",
        "character set Mira player=Ana athletics.points+=49 money-=5",
        "character set Kesh casting=con hd=2",
        "define skill sailing dex wis",
        "define class Fighter str",
        "define weapon Axe str",
        "define feat Cleave 'Two foes'",
        "define project Wish",
        f"haven table add Fighter '{rows}'",
        f"haven table add Bard '{rows}' --open",
        f"rolls import '{rolls}'",
        "rules set newera.price-per-level 5",
        "practice Mira athletics --dice 10,3 --note no",
        "practice Tobin athletics --dice 4",
        "train Mira athletics/climbing --trainer Borin --helper Tobin --dice 12,9 --price 7",
        "check Kesh sailing --dc 12 --bonus 2",
        "haven kills Kesh Axe 10",
    )
    for goal in (
        "feat Kesh Cleave --pool fighting --dice 20",
        "skill Kesh arcana --pool magic --dice 1 --yes",
        "feat Kesh Cleave --trainer Oda --dice 9",
        "tool Kesh picks --dice 1",
        "ability Kesh str --dice 1,20",
        "save Kesh poison --dice 1,1",
        "random Kesh Fighter --dice 1,6",
        "random Kesh Bard --ability cha --dice 1,2",
        "mastery Kesh Axe --gain Hew --dice 1",
        "spell Kesh Glimmer --text 'A faint light.' --dice 1",
    ):
        turn, _ = gm.script("haven turn", f"haven {goal}")
    gm.script("haven end", f"haven tool Mira rope --during {turn.id}", "mark session-1")
    gm.run(["reveal", gm.run("roll 2d6 --secret").id])
    gm.run("roll d20 --secret")
    group.sync()

    ana.script("wait Mira 1h", "roll 4dF+2d6!kh2 --as Mira", "note 010")
    typo, doubted = ana.script("practice Mira logic --dice 7", "roll d20")
    ana.script(f"dispute {typo.id} It was 17", f"dispute {doubted.id} Hm")
    ana.run("practice Mira stealth --sealed")
    group.sync()
    kept, accepted = (ana.run(f"check Mira logic --dc 10 --dice {face}") for face in (9, 10))
    gm.run("character set Mira logic=1")
    group.sync()
    gm.script(f"ruling keep {kept.id}", f"ruling accept {accepted.id}")
    gm.script(f"ruling amend {typo.id} --dice 17,2 --yes", f"ruling dismiss {doubted.id}")
    for line in ("character retire Tobin", "undo", "redo", "character rename Kesh Keshet"):
        gm.run(line)
    gm.script("trainer remove Oda", "member remove Zed --yes")
    forge(gm, RaiseFormat(1))
    group.sync()
    return gm
