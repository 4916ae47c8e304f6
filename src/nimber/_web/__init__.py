"""The page that `nimber serve` opens, and the routes behind it."""
