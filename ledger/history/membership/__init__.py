"""Who belongs to a campaign, on which devices, and what each may do."""
