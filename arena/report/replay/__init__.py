"""What the replay page is told of each game."""
