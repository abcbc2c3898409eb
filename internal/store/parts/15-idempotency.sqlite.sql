CREATE TABLE idempotency_keys (
    id          INTEGER PRIMARY KEY, -- keeps answers in order of age, apart from the randomly ordered key index
    actor       TEXT    NOT NULL,
    name        TEXT    NOT NULL,
    fingerprint BLOB    NOT NULL,    -- empty if format 1 stored the key
    created_at  INTEGER NOT NULL,
    status      INTEGER NOT NULL,
    version     INTEGER NOT NULL,    -- the ETag; 0 for none
    location    TEXT    NOT NULL,
    body        TEXT    NOT NULL,    -- JSON, with the hash of a part in the place of each large member
    subject     TEXT    NOT NULL DEFAULT '' -- what the answer is about, like order:1, so that an erasure finds it
) STRICT;
CREATE UNIQUE INDEX idempotency_keys_name ON idempotency_keys (name, actor);
CREATE INDEX idempotency_keys_subject ON idempotency_keys (subject);

-- The large members of stored answers, each kept once for all of a day's answers about one subject.
CREATE TABLE answer_parts (
    id         INTEGER PRIMARY KEY,
    subject    TEXT    NOT NULL,
    hash       TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX answer_parts_hash ON answer_parts (subject, hash);

