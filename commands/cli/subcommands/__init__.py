"""The subcommands, by topic. `commands.cli.menu` says which is where."""
