CREATE TABLE entities (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, type TEXT NOT NULL, aliases TEXT NOT NULL, tags TEXT NOT NULL,
    time TEXT NOT NULL, stated INTEGER NOT NULL, status TEXT NOT NULL
);
CREATE INDEX entities_with_aliases ON entities (id) WHERE aliases != '[]';

CREATE TABLE observations (id TEXT PRIMARY KEY, entity TEXT NOT NULL, memory TEXT NOT NULL);
CREATE INDEX observations_by_entity ON observations (entity);

CREATE TABLE relations (
    id TEXT PRIMARY KEY, subject TEXT NOT NULL, predicate TEXT NOT NULL, object TEXT NOT NULL,
    weight REAL NOT NULL, valid_from TEXT, valid_to TEXT, memory TEXT, time TEXT NOT NULL, status TEXT NOT NULL
);
CREATE INDEX relations_by_subject ON relations (subject);
CREATE INDEX relations_by_object ON relations (object);

CREATE TABLE comments (
    id TEXT PRIMARY KEY, memory TEXT NOT NULL, text TEXT NOT NULL, time TEXT NOT NULL, source TEXT NOT NULL,
    valence REAL, arousal REAL, status TEXT NOT NULL
);
CREATE INDEX comments_by_memory ON comments (memory);

CREATE TABLE reminders (
    id TEXT PRIMARY KEY, text TEXT NOT NULL, time TEXT NOT NULL, status TEXT NOT NULL, due TEXT,
    first_due TEXT, turns INTEGER, due_turn INTEGER, repeat TEXT, scope TEXT NOT NULL, source TEXT NOT NULL
);
CREATE INDEX user_turns_by_time ON turns (julianday(time)) WHERE role = 'user';

CREATE TABLE private_notes (
    id TEXT PRIMARY KEY, room TEXT NOT NULL, text TEXT NOT NULL, time TEXT NOT NULL, unlocks TEXT,
    mood TEXT NOT NULL, tags TEXT NOT NULL, source TEXT NOT NULL, status TEXT NOT NULL
);

CREATE TABLE jottings (
    id TEXT PRIMARY KEY, text TEXT NOT NULL, time TEXT NOT NULL, source TEXT NOT NULL, status TEXT NOT NULL
);

CREATE TABLE reflections (
    id TEXT PRIMARY KEY, action TEXT NOT NULL, time TEXT NOT NULL, written TEXT NOT NULL, undone INTEGER NOT NULL
);
CREATE INDEX revisions_by_batch ON revisions (batch) WHERE batch != '';
CREATE INDEX memories_by_survivor ON memories (merged_into) WHERE merged_into IS NOT NULL;
