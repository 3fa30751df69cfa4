"""The rules of play. Pure: no files, no wall clock and no random generator."""
