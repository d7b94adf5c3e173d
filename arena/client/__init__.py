"""A contest as an entrant's laptop reaches it. Nothing here is POSIX-only."""
