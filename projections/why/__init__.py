"""Why an entry came out as it did, and why a sheet shows what it does."""
