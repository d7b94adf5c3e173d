"""The ladder: the tournament that every version joins, played for as long as the server runs."""
