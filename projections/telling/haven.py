"""Haven's actions, in words."""

from ledger.game.haven import pool, tables, tested_goals, trained_goals, turns
from ledger.game.model import Command, Event
from projections.telling.story import Story, terms_text

_AIMS = {
    "feat": "trains the feat {}",
    "ability": "trains {}",
    "skill": "trains the skill {}",
    "tool": "trains the tool {}",
    "save": "trains the {} save",
    "random": "seeks a random {} ability",
    "mastery": "seeks mastery of the {}",
    "spell": "researches the spell {}",
}


def headline(command: Command, story: Story) -> str | None:
    match command:
        case turns.Goal(who=who, name=name):
            trainer = command.trainer if isinstance(command, pool.TrainingGoal) else None
            aim = _AIMS[command.kind].format(name)
            return f"{story.name(who)} {aim}" + (f" with {story.name(trainer)}" if trainer else "")
        case turns.StartTurn(number=number):
            return f"Haven Turn {number} begins"
        case turns.EndTurn():
            return "The Haven Turn ends"
        case tested_goals.AddKills(who=who, weapon=weapon, kills=kills):
            return f"{story.name(who)} adds {kills} to the kills with {weapon}"
        case tables.AddTable(name=name, rows=rows, box=box):
            return f"The {name} table is added: {len(rows)} rows, {'hidden' if box else 'open'}"
        case tables.RevealRow(who=who):
            return f"The row that {story.name(who)} rolled is revealed"
    return None


def tell(event: Event, story: Story) -> bool:
    match event:
        case turns.Tested():
            _tell_test(event, story)
        case turns.GoalTried(turn=turn, result=result):
            story.when, story.facts["result"] = f"turn {turn}", result
            story.gist += [
                result,
                *([f"{story.facts['pool']} pool"] if "pool" in story.facts else []),
            ]
            if result == "failure":
                story.effects.insert(0, "Failure.")
        case tables.RandomAbilityGained(sides=sides, face=face):
            if sides:
                story.sums.append(("Table", f"{story.die(face)} on a d{sides}", "", ""))
            waits = (
                "a hidden row, for the GM's sync to reveal" if event.hash else "for the GM to name"
            )
            text = event.text or (event.hash and story.revealed(event.hash))
            story.effects.append(f"Gains: {text}" if text else f"Gains an ability: {waits}.")
        case pool.PoolPointGained(pool=name):
            story.facts["pool"] = name
            story.effects.append(f"The {name} pool gains a point.")
        case _:
            sentence = _effect(event)
            story.effects += [sentence] if sentence else []
            return bool(sentence)
    return True


def _effect(event: Event) -> str | None:
    match event:
        case pool.PoolSwitched(left=left, pool=name, forfeited=points):
            return f"Pool switch from {left} to {name}: {points} forfeited."
        case pool.PoolSpent():
            return "The pool is spent."
        case trained_goals.FeatGained(feat=feat, piece=piece, text=text):
            return f"Gains piece {piece} of {feat}" + (f": {text}." if text else ".")
        case trained_goals.ScoreIncreased(ability=ability):
            return f"Gains +1 {ability}."
        case trained_goals.ProficiencyGained(kind=kind, name=name):
            return f"Gains the {kind} {name}."
        case trained_goals.SaveIncreased(save=save):
            return f"Gains +1 to the {save} save."
        case tested_goals.MasteryGained(weapon=weapon, text=text):
            return f"Gains a mastery of the {weapon}" + (f": {text}" if text else ".")
        case tested_goals.SpellLearned(spell=spell):
            return f"Learns {spell}."
        case tables.RowRevealed(text=text):
            return text
    return None


def _tell_test(test: turns.Tested, story: Story) -> None:
    label, score, total = "Test", f"{test.of} {test.score}", ""
    if test.of == "training":
        label, score = "Training", f"{test.score - test.trainer_bonus} pool"
        if bonus := test.trainer_bonus:
            score, total = score + terms_text({"trainer": bonus}, ()), f"= {test.score}"
    needs = f"{story.die(test.face)}, needs {'over' if test.over else 'at most'} {score}"
    story.sums.append((label, needs, total, "Passed" if test.passed else "Missed"))
    story.gist.append(str(test.face) if story.gist else f"rolled {test.face}")
