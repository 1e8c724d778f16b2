-- With the kind in it, SQLite takes it for the profile, instead of reading every fact.
DROP INDEX memories_by_attribute;
CREATE INDEX memories_by_attribute ON memories (attribute, status, kind);
