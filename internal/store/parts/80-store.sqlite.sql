-- Locks and limits -----------------------------------------------------------------------------------

CREATE TABLE leases (
    name       TEXT    NOT NULL PRIMARY KEY,
    record     BLOB    NOT NULL,
    fence      INTEGER NOT NULL, -- of the grant that made the row; it orders the list of locks
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX leases_expiry ON leases (expires_at);
CREATE UNIQUE INDEX leases_fence ON leases (fence);

-- Never reset: a fence must rise for ever.
CREATE TABLE counters (
    name  TEXT    NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;
INSERT INTO counters VALUES ('fence', 0);

-- The records of --kv sql.
CREATE TABLE kv (
    name       TEXT    NOT NULL PRIMARY KEY,
    record     BLOB    NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX kv_expiry ON kv (expires_at);

