"""Every command and event of the game. Stored names are decoded through these tables alone."""

from ledger.game import levels, rolls, sheets, timekeeping, world
from ledger.game.haven import pool, tables, tested_goals, trained_goals, turns
from ledger.game.model import Command, Event
from ledger.game.newera import checks, practice, training

COMMANDS: tuple[type[Command], ...] = (
    *(world.SetRule, world.Define, timekeeping.SetClock, timekeeping.Wait),
    *(sheets.AddCharacter, sheets.SetSheet, sheets.Rename, sheets.Retire),
    *(sheets.AddTrainer, sheets.RemoveTrainer),
    *(rolls.Roll, rolls.ImportRoll, rolls.Note, rolls.Mark),
    # New Era
    *(checks.Check, practice.Practise, training.Train),
    # Haven
    *(turns.StartTurn, turns.EndTurn, tables.AddTable, tables.RevealRow),
    *(trained_goals.TrainFeat, trained_goals.TrainScore, trained_goals.TrainSave),
    *(trained_goals.TrainSkill, trained_goals.TrainTool),
    *(tested_goals.SeekRandomAbility, tested_goals.MasterWeapon, tested_goals.ResearchSpell),
    tested_goals.AddKills,
)

EVENTS: tuple[type[Event], ...] = (
    *(world.Founded, world.FormatRaised, world.MemberAdded, world.MemberLeft),
    *(world.RuleChanged, world.Defined),
    *(timekeeping.ClockSet, timekeeping.Waited),
    *(sheets.CharacterAdded, sheets.SheetSet, sheets.SheetAdjusted, sheets.Renamed),
    *(sheets.Retired, sheets.TrainerAdded, sheets.TrainerRemoved),
    *(rolls.Rolled, rolls.RollImported, levels.PointsGained, levels.SkillIncreased),
    # New Era
    *(checks.Checked, practice.Practised, practice.Confused),
    *(training.Trained, training.Helped, training.Paid, training.LockedOut),
    # Haven
    *(turns.TurnStarted, turns.TurnEnded, turns.Tested, turns.GoalTried),
    *(pool.PoolSwitched, pool.PoolPointGained, pool.PoolSpent),
    *(tables.TableAdded, tables.RandomAbilityGained, tables.RowRevealed),
    *(trained_goals.FeatGained, trained_goals.ScoreIncreased, trained_goals.SaveIncreased),
    *(trained_goals.ProficiencyGained, tested_goals.KillsAdded),
    *(tested_goals.MasteryGained, tested_goals.SpellLearned),
)
