ALTER TABLE entities ADD COLUMN scopes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE entities ADD COLUMN updated TEXT;
ALTER TABLE entities ADD COLUMN ref TEXT;

ALTER TABLE observations ADD COLUMN stated INTEGER NOT NULL DEFAULT 0;
CREATE INDEX observations_by_memory ON observations (memory);

ALTER TABLE relations ADD COLUMN ref TEXT;
