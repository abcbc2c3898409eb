-- Nodes of 0.1 may still be running. Lock all their tables first, so that none of their writes lands in mid-upgrade.
-- They take locks in several orders, and to wait for one table while holding another could deadlock. So each wait is
-- short; when one runs out, all locks are given up, and the next try starts with the table that was busy.
DO $$
DECLARE
    tables TEXT[] := '{idempotency_keys, leases, orders, payments, early_refunds, wallets, transfers, entries, refunds,
        articles, webhooks, deliveries, events, counters, kv, tokens, api_keys}';
    usual TEXT := current_setting('lock_timeout');
    wanted TEXT;
BEGIN
    PERFORM set_config('lock_timeout', '1200ms', true); -- autovacuum gives way only to a wait of over a second
    LOOP
        BEGIN
            FOREACH wanted IN ARRAY tables LOOP
                EXECUTE format('LOCK TABLE %I', wanted);
            END LOOP;
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            IF clock_timestamp() > statement_timestamp() + INTERVAL '1 minute' THEN
                RAISE 'the table % stayed in use for a minute: stop the old nodes, wait for pg_dump to end, and start again', wanted;
            END IF;
            tables := wanted || array_remove(tables, wanted);
        END;
    END LOOP;
    PERFORM set_config('lock_timeout', usual, true);
END $$;

-- These come before any UPDATE, which PostgreSQL would refuse if the tables are in a publication.
ALTER TABLE events REPLICA IDENTITY USING INDEX events_subject;
ALTER TABLE schema_format REPLICA IDENTITY FULL;

UPDATE schema_format SET version = 2;
