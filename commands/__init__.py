"""The use cases: an actor and plain arguments in, and a view out. Front ends lie beneath."""
