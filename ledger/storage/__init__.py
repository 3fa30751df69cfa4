"""Everything on disk: the event store, the timeline, the journals, keys and git."""
