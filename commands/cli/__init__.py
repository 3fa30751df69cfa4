"""The `rollbook` command. Each subcommand parses, makes one call, and prints."""
