ALTER TABLE orders
    DROP CONSTRAINT orders_check,
    ADD CHECK (amount_refunded BETWEEN 0 AND 9007199254740991), -- a change of type would fail under a view
    ADD contact TEXT NOT NULL DEFAULT '{}',
    ADD key_prefix TEXT NOT NULL DEFAULT '',
    ADD last_line BIGINT NOT NULL DEFAULT 0,
    ADD tax_included BIGINT NOT NULL DEFAULT 1,
    ADD fulfillment TEXT NOT NULL DEFAULT 'none',
    ADD amount_cancelled BIGINT NOT NULL DEFAULT 0,
    ADD amount_returned BIGINT NOT NULL DEFAULT 0,
    ADD amount_pending BIGINT NOT NULL DEFAULT 0,
    ADD pending_payments BIGINT NOT NULL DEFAULT 0,
    ADD disputes BIGINT NOT NULL DEFAULT 0,
    ADD claimed BIGINT NOT NULL DEFAULT 0,
    ADD paid_before_claim BIGINT NOT NULL DEFAULT 0,
    ADD marks TEXT NOT NULL DEFAULT '',
    ADD dismissed TEXT NOT NULL DEFAULT '',
    ADD CONSTRAINT orders_net CHECK (amount_cancelled >= 0 AND amount_returned >= 0 AND amount_cancelled + amount_returned <= total);
CREATE INDEX orders_partial ON orders (created_at, id) WHERE fulfillment = 'partial';
UPDATE orders SET timer_at = 9223372036854775807 WHERE timer_at IS NULL AND due_at IS NOT NULL;
