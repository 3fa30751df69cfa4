"""Signed entries, their order, and the judge. Pure, and apart from any one rule system."""
