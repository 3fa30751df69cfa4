"""The write side of Rollbook: the rules, the history and its storage."""

__version__ = "1.0.0"
