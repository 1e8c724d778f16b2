-- What each imported store last said of each record, as a digest. Local to this machine, and it holds no text.
CREATE TABLE sightings (
    record TEXT NOT NULL, store TEXT NOT NULL, digest TEXT NOT NULL, updated REAL, PRIMARY KEY (record, store)
) WITHOUT ROWID;
