"""Readers for what people type and for the files that they bring."""
