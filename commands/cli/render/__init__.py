"""Projections as lines of text."""
