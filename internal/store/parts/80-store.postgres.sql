CREATE TABLE leases (
    name       TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    record     BYTEA NOT NULL,
    fence      BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX leases_expiry ON leases (expires_at);
CREATE UNIQUE INDEX leases_fence ON leases (fence);

CREATE TABLE counters (
    name  TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('fence', 0);

CREATE TABLE kv (
    name       TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    record     BYTEA NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX kv_expiry ON kv (expires_at);

-- Waits for a named lock until the transaction ends, and names the lock if the wait runs out.
CREATE FUNCTION orderd_wait(lock_name TEXT, wait_ms BIGINT) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    usual TEXT := current_setting('lock_timeout');
BEGIN
    PERFORM set_config('lock_timeout', wait_ms::TEXT, true);
    PERFORM pg_advisory_xact_lock(hashtextextended(lock_name, 0));
    PERFORM set_config('lock_timeout', usual, true);
EXCEPTION WHEN lock_not_available THEN
    RAISE lock_not_available USING CONSTRAINT = lock_name;
END $$;

-- Fails the transaction of a guarded statement that matched no row, so that COMMIT can travel with that statement.
CREATE FUNCTION orderd_stale() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE serialization_failure USING MESSAGE = 'the row changed after it was read';
END $$;
