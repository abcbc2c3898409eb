-- postgres.sql says what these are for.
CREATE FUNCTION orderd_refuse_old_node() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('lock_timeout') = '6s' AND current_setting('idle_in_transaction_session_timeout') = '5s' THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'a newer orderd has upgraded this database: upgrade this node too';
    END IF;
    RETURN NULL;
END $$;

DO $$
DECLARE
    known TEXT;
BEGIN
    FOR known IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename = ANY ('{
        orders, articles, events, idempotency_keys, wallets, transfers, entries, payments, refunds,
        api_keys, tokens, webhooks, deliveries, leases, counters, kv}')
    LOOP
        EXECUTE format($sql$CREATE TRIGGER refuse_old_node BEFORE INSERT OR UPDATE OR DELETE ON %I
            WHEN (current_setting('orderd.format', true) IS DISTINCT FROM '2') EXECUTE FUNCTION orderd_refuse_old_node()$sql$, known);
    END LOOP;
END $$;
