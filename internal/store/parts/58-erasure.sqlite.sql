-- Erasure --------------------------------------------------------------------------------------------

-- How much each erasure removed. The customer's id has become 'erased:' and this id.
CREATE TABLE erasures (
    id         INTEGER PRIMARY KEY,
    orders     INTEGER NOT NULL DEFAULT 0,
    wallets    INTEGER NOT NULL DEFAULT 0,
    tokens     INTEGER NOT NULL DEFAULT 0,
    actor      TEXT    NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

