"""Games, positions, moves, limits and errors: the words that every other layer shares."""
