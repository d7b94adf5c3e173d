-- Every choice is kept, so that a deadline set afterwards finds the one that stood at the time.
CREATE TABLE entry_choices (
    account INTEGER NOT NULL REFERENCES accounts,
    chosen_at TEXT NOT NULL,
    label TEXT NOT NULL,       -- oak@3; empty leaves it to the last working version
    PRIMARY KEY (account, chosen_at)
) WITHOUT ROWID;

-- Who entered a final with what. A tournament is a final if it has rows here.
CREATE TABLE final_entries (
    tournament TEXT NOT NULL REFERENCES tournaments,
    account INTEGER NOT NULL REFERENCES accounts,
    bot INTEGER NOT NULL REFERENCES bots,
    received_at TEXT NOT NULL,
    chosen INTEGER NOT NULL,
    PRIMARY KEY (tournament, account)
) WITHOUT ROWID;

CREATE TABLE pseudonyms (
    subject TEXT PRIMARY KEY,  -- "account 7", or "bot oak" for a name that has no owner
    pseudonym TEXT NOT NULL UNIQUE
) WITHOUT ROWID;
