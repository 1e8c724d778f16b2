CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Every write, in order. It holds no text, so erasing a record never has to rewrite it.
CREATE TABLE changes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    record_table TEXT NOT NULL,
    record TEXT NOT NULL,
    device TEXT NOT NULL,
    clock INTEGER NOT NULL
);

CREATE TABLE episodes (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, time TEXT NOT NULL, scope TEXT NOT NULL,
    source TEXT NOT NULL, closed INTEGER NOT NULL, status TEXT NOT NULL,
    abstract TEXT NOT NULL, overview TEXT NOT NULL, layers_from TEXT NOT NULL
);
CREATE INDEX episodes_by_time ON episodes (julianday(time));

CREATE TABLE turns (
    id TEXT PRIMARY KEY, episode TEXT NOT NULL REFERENCES episodes, position INTEGER NOT NULL,
    text TEXT NOT NULL, time TEXT NOT NULL, speaker TEXT NOT NULL, role TEXT,
    start REAL, "end" REAL, ref TEXT, cites TEXT NOT NULL, is_recital INTEGER NOT NULL, veils TEXT NOT NULL
);
CREATE INDEX turns_in_order ON turns (episode, position);
CREATE INDEX turns_by_time ON turns (time);
CREATE INDEX turns_by_speaker ON turns (speaker);

CREATE TABLE memories (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, text TEXT NOT NULL, time TEXT NOT NULL, date TEXT NOT NULL,
    status TEXT NOT NULL, evidence TEXT NOT NULL, episode TEXT, speaker TEXT NOT NULL, source TEXT NOT NULL,
    scope TEXT NOT NULL, tags TEXT NOT NULL, pinned INTEGER NOT NULL, importance REAL NOT NULL,
    confidence REAL NOT NULL, confirmations INTEGER NOT NULL, edited INTEGER NOT NULL, owner TEXT, due TEXT,
    valid_from TEXT, valid_to TEXT, superseded_by TEXT, merged_into TEXT,
    subject TEXT NOT NULL, attribute TEXT NOT NULL,
    value TEXT NOT NULL, valence REAL, arousal REAL, forgotten_by TEXT, status_before TEXT
);
CREATE INDEX memories_by_time ON memories (julianday(time));
CREATE INDEX memories_by_kind ON memories (status, kind);
CREATE INDEX memories_by_date ON memories (date);
CREATE INDEX memories_by_episode ON memories (episode);
CREATE INDEX memories_by_attribute ON memories (attribute, status);

CREATE TABLE revisions (
    id TEXT PRIMARY KEY, memory TEXT NOT NULL, time TEXT NOT NULL, reason TEXT NOT NULL, source TEXT NOT NULL,
    batch TEXT NOT NULL, before TEXT NOT NULL
);
CREATE INDEX revisions_by_memory ON revisions (memory);

CREATE TABLE doubts (
    id TEXT PRIMARY KEY, older TEXT NOT NULL, newer TEXT NOT NULL, time TEXT NOT NULL, settled INTEGER NOT NULL
);

-- What each derived record was made from.
CREATE TABLE links (derived TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (derived, source)) WITHOUT ROWID;
CREATE INDEX links_by_source ON links (source);

-- Local to this machine, and so outside the change log.
CREATE TABLE jobs (
    kind TEXT NOT NULL, subject TEXT NOT NULL,
    requested INTEGER NOT NULL DEFAULT 1, finished INTEGER NOT NULL DEFAULT 0,
    position INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (kind, subject)
);
CREATE INDEX jobs_waiting ON jobs (kind) WHERE requested > finished;
CREATE TABLE model_answers (id TEXT PRIMARY KEY, answer TEXT NOT NULL);
CREATE TABLE uses (record TEXT PRIMARY KEY, count INTEGER NOT NULL, latest REAL NOT NULL) WITHOUT ROWID;
