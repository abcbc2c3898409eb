-- History, the feed and the webhooks' outbox are all this table.
CREATE TABLE events (
    position   INTEGER PRIMARY KEY, -- one writer, so rows commit in this order
    type       TEXT    NOT NULL,
    subject    TEXT    NOT NULL,    -- like order:1
    version    INTEGER NOT NULL,
    changed    TEXT    NOT NULL,    -- the subject's members that changed, comma-separated
    actor      TEXT    NOT NULL,
    request_id TEXT    NOT NULL,
    at         INTEGER NOT NULL,
    data       TEXT    NOT NULL,    -- JSON
    owner      TEXT,                -- the customer who may see it
    other_owner TEXT                -- the second one, of a transfer between two customers
) STRICT;
-- Stops a double transition even if the code above it is wrong.
CREATE UNIQUE INDEX events_subject ON events (subject, version);
-- The two types left out are so common that reading in position order finds them at once.
CREATE INDEX events_type ON events (type, position) WHERE type <> 'order.created' AND type <> 'order.transitioned';
CREATE INDEX events_owner       ON events (owner, position) WHERE owner IS NOT NULL;
CREATE INDEX events_other_owner ON events (other_owner, position) WHERE other_owner IS NOT NULL;

