-- With the time in it, the newest of some kinds are found without sorting them all.
DROP INDEX memories_by_kind;
CREATE INDEX memories_by_kind ON memories (status, kind, julianday(time));
CREATE INDEX memories_that_end ON memories (status, valid_to) WHERE valid_to IS NOT NULL;
CREATE INDEX memories_by_successor ON memories (superseded_by, status) WHERE superseded_by IS NOT NULL;
CREATE INDEX pinned_memories ON memories (status, pinned) WHERE pinned = 1;
CREATE INDEX open_episodes ON episodes (source, julianday(time)) WHERE NOT closed;
