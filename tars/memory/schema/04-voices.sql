-- Local to this machine, and so outside the change log: a deleted print leaves nothing behind.
CREATE TABLE voice_prints (
    episode TEXT NOT NULL, label TEXT NOT NULL, model TEXT NOT NULL, vector BLOB NOT NULL, seconds REAL NOT NULL,
    start REAL, "end" REAL, is_named INTEGER NOT NULL
);
CREATE INDEX voice_prints_by_episode ON voice_prints (episode);
CREATE INDEX named_voice_prints ON voice_prints (model) WHERE is_named;
