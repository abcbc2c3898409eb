CREATE TABLE stock (
    id        INTEGER PRIMARY KEY,
    sku       TEXT    NOT NULL,
    folded    TEXT    NOT NULL,
    on_hand   INTEGER NOT NULL,
    reserved  INTEGER NOT NULL,
    shortfall INTEGER NOT NULL,
    version   INTEGER NOT NULL,
    since     INTEGER NOT NULL,
    CHECK (reserved >= 0 AND reserved <= on_hand + shortfall)
) STRICT;
CREATE UNIQUE INDEX stock_sku ON stock (sku);
CREATE INDEX stock_folded ON stock (folded);
CREATE TABLE stock_reservations (
    order_id INTEGER NOT NULL,
    sku      TEXT    NOT NULL,
    quantity INTEGER NOT NULL CHECK (quantity BETWEEN 1 AND 9007199254740991),
    PRIMARY KEY (order_id, sku)
) STRICT, WITHOUT ROWID;
CREATE INDEX stock_reservations_sku ON stock_reservations (sku, order_id);
CREATE TABLE stock_rule (
    one      INTEGER PRIMARY KEY,
    statuses TEXT    NOT NULL
) STRICT;
CREATE TABLE stock_adjustments (
    id          INTEGER PRIMARY KEY,
    external_id TEXT,
    reason      TEXT,
    actor       TEXT    NOT NULL,
    created_at  INTEGER NOT NULL,
    items       TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX stock_adjustments_external ON stock_adjustments (external_id) WHERE external_id IS NOT NULL;
CREATE TABLE stock_movements (
    id            INTEGER PRIMARY KEY,
    sku           TEXT    NOT NULL,
    kind          TEXT    NOT NULL,
    delta         INTEGER NOT NULL,
    on_hand       INTEGER NOT NULL,
    adjustment_id INTEGER REFERENCES stock_adjustments (id),
    order_id      INTEGER REFERENCES orders (id),
    actor         TEXT    NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX stock_movements_sku   ON stock_movements (sku, id);
CREATE INDEX stock_movements_order ON stock_movements (order_id, id) WHERE order_id IS NOT NULL;
CREATE TRIGGER stock_movements_no_update BEFORE UPDATE OF id, sku, kind, delta, on_hand, adjustment_id, order_id, created_at
    ON stock_movements BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER stock_movements_no_delete BEFORE DELETE ON stock_movements BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
