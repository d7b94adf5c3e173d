"""A person against a bot. No game is kept: every question brings its own moves."""
