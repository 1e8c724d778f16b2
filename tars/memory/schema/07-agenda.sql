CREATE INDEX actions_by_due ON memories (status, kind, due) WHERE kind = 'action';
CREATE INDEX episodes_by_day ON episodes (substr(time, 1, 10));

-- When each action or reminder was last said to be due. Local to this machine, and so outside the change log.
CREATE TABLE announced (id TEXT PRIMARY KEY, due TEXT NOT NULL) WITHOUT ROWID;
