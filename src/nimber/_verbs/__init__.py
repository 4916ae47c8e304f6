"""The public verbs. Each chooses an engine and wraps what it finds in a public result."""
