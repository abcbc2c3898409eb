CREATE TABLE idempotency_keys (
    id          INTEGER PRIMARY KEY, -- keeps answers in order of age, apart from the randomly ordered key index
    actor       TEXT    NOT NULL,
    name        TEXT    NOT NULL,
    fingerprint BLOB    NOT NULL,    -- empty if format 1 stored the key
    created_at  INTEGER NOT NULL,
    status      INTEGER NOT NULL,
    version     INTEGER NOT NULL,    -- the ETag; 0 for none
    location    TEXT    NOT NULL,
    body        TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX idempotency_keys_name ON idempotency_keys (name, actor);

