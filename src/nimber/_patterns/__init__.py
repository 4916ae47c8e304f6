"""From values to a formula, one family of formulas a file."""
