"""Where remote bots dial in."""
