package bot;

/** The comment is public, and is shown beside the move in the replay. */
record Choice(Move move, String comment) {}
