-- The tables of the plain way and of pgbench. SERIAL_KEY becomes each engine's own spelling.
CREATE TABLE orders (
    id SERIAL_KEY,
    status TEXT NOT NULL,
    version BIGINT NOT NULL,
    customer_id TEXT NOT NULL,
    currency TEXT NOT NULL,
    lines TEXT NOT NULL,
    total BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX orders_by_customer ON orders (customer_id);

CREATE TABLE history (
    id SERIAL_KEY,
    subject TEXT NOT NULL,
    version BIGINT NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL,
    at BIGINT NOT NULL,
    UNIQUE (subject, version)
);

CREATE TABLE articles (id SERIAL_KEY, title TEXT NOT NULL, body TEXT NOT NULL, version BIGINT NOT NULL, updated_at BIGINT NOT NULL);

CREATE TABLE wallets (id SERIAL_KEY, balance BIGINT NOT NULL CHECK (balance >= 0));

CREATE TABLE transfers (
    id SERIAL_KEY,
    idempotency_key TEXT NOT NULL UNIQUE,
    source BIGINT NOT NULL,
    destination BIGINT NOT NULL,
    amount BIGINT NOT NULL,
    executed_at BIGINT NOT NULL
);

CREATE TABLE entries (id SERIAL_KEY, wallet_id BIGINT NOT NULL, transfer_id BIGINT NOT NULL, amount BIGINT NOT NULL, balance_after BIGINT NOT NULL);
CREATE INDEX entries_by_wallet ON entries (wallet_id, id);
