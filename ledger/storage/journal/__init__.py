"""A journal: one author's entries, as an aggregate in the store and as YAML files."""
