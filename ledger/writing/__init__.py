"""Making entries, as an author. `ledger.history` has the checks that every copy reads them by."""
