"""What all subcommands share: parsing, opening the campaign, asking, and printing."""
