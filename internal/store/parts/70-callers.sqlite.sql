-- Callers --------------------------------------------------------------------------------------------

CREATE TABLE api_keys (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT    NOT NULL,
    role         TEXT    NOT NULL,
    rate_limit   TEXT,
    hash         BLOB    NOT NULL, -- SHA-256
    created_at   INTEGER NOT NULL,
    prefix       TEXT,             -- the key's first characters; NULL for a key of format 1
    last_used_at INTEGER           -- up to a minute behind
) STRICT;
CREATE UNIQUE INDEX api_keys_hash ON api_keys (hash);

CREATE TABLE tokens (
    hash        BLOB    NOT NULL PRIMARY KEY,
    key_hash    BLOB    NOT NULL, -- the key that made it; no foreign key, as ORDERD_ADMIN_KEY has no row
    customer_id TEXT,             -- NULL for a console sign-in link, which acts as its key
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_expiry ON tokens (expires_at);

-- Webhooks -------------------------------------------------------------------------------------------

-- A receiver of events. One node at a time sends to it: `sender`, until `sender_until`.
CREATE TABLE webhooks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    url          TEXT NOT NULL,
    types        TEXT NOT NULL,    -- comma-separated; empty means all
    secret       TEXT NOT NULL,
    position     INTEGER NOT NULL, -- the events up to here have their deliveries
    sender       TEXT NOT NULL DEFAULT '',
    sender_until INTEGER NOT NULL DEFAULT 0,
    created_at   INTEGER NOT NULL,
    down_since   INTEGER,          -- NULL unless the receiver counts as down
    paused_until INTEGER,          -- the receiver's Retry-After
    retried_at   INTEGER NOT NULL DEFAULT 0 -- the last retry by request, which tells the sender to try at once
) STRICT;

-- One event on its way to one receiver. There is no foreign key, so that deleting a webhook is one small write;
-- its deliveries are pruned with the rest.
CREATE TABLE deliveries (
    webhook_id      INTEGER NOT NULL,
    id              INTEGER NOT NULL, -- the event's position
    type            TEXT NOT NULL,
    status          TEXT NOT NULL CHECK (status IN ('pending', 'delivered', 'failed')),
    attempts        INTEGER NOT NULL DEFAULT 0,
    last_status     INTEGER,
    last_error      TEXT,
    next_attempt_at INTEGER,
    expires_at      INTEGER NOT NULL, -- when retrying stops
    created_at      INTEGER NOT NULL,
    PRIMARY KEY (webhook_id, id),
    CHECK ((status = 'pending') = (next_attempt_at IS NOT NULL))
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_due ON deliveries (webhook_id, next_attempt_at, id) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX deliveries_pending ON deliveries (webhook_id, id) WHERE status = 'pending';
CREATE INDEX deliveries_failed ON deliveries (webhook_id, id) WHERE status = 'failed';
CREATE INDEX deliveries_expiry ON deliveries (expires_at);

