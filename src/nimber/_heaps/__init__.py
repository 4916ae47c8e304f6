"""Values and proved periods of take-and-break games."""
