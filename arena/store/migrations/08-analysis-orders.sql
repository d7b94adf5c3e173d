-- The tournaments whose games the server analyses when it has nothing else to do.
CREATE TABLE analysis_orders (
    tournament TEXT PRIMARY KEY REFERENCES tournaments,
    failure TEXT NOT NULL DEFAULT ''  -- why a game was last given up on
);
