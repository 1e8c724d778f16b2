-- Local to this machine: the version of each record, and the file in the sync target that holds it, if any does.
CREATE TABLE sync_versions (
    record_table TEXT NOT NULL, record TEXT NOT NULL, version TEXT NOT NULL, digests TEXT NOT NULL, file TEXT,
    PRIMARY KEY (record_table, record)
);
CREATE INDEX sync_versions_by_file ON sync_versions (file);
CREATE TABLE sync_files (
    name TEXT PRIMARY KEY, size INTEGER NOT NULL, entries INTEGER NOT NULL, is_merged INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE sync_settings (id TEXT PRIMARY KEY, "values" TEXT NOT NULL);

CREATE INDEX veiled_turns ON turns (veils) WHERE veils != '[]';
