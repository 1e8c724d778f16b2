CREATE TABLE tombstones (
    id TEXT PRIMARY KEY, record TEXT NOT NULL, time TEXT NOT NULL,
    start INTEGER NOT NULL, "end" INTEGER NOT NULL, wording INTEGER NOT NULL, length INTEGER NOT NULL
);
CREATE INDEX tombstones_by_record ON tombstones (record);

-- Local to this machine: purged records of which the files beside the ledger may still hold traces.
CREATE TABLE unswept (seq INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);

CREATE INDEX borrowed_replies ON turns (cites) WHERE instr(cites, '/');
