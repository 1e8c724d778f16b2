ALTER TABLE memories ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN ref TEXT;
ALTER TABLE memories ADD COLUMN metadata TEXT NOT NULL DEFAULT '{}';
CREATE INDEX memories_by_ref ON memories (ref) WHERE ref IS NOT NULL;

ALTER TABLE episodes ADD COLUMN ref TEXT;
ALTER TABLE episodes ADD COLUMN metadata TEXT NOT NULL DEFAULT '{}';
CREATE INDEX episodes_by_ref ON episodes (ref) WHERE ref IS NOT NULL;
