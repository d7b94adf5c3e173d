-- What should have been played. A game that is analysed again gets a new row, with a higher id.
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game INTEGER NOT NULL UNIQUE REFERENCES games,
    analysis TEXT NOT NULL     -- JSON
);
