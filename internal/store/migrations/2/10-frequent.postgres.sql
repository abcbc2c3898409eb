ALTER TABLE orders ADD COLUMN frequent BIGINT NOT NULL DEFAULT 0;
UPDATE orders SET frequent = 1 WHERE id IN (
    SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY created_at, id) AS nth FROM orders WHERE customer_id IS NOT NULL
    ) AS numbered WHERE nth > 200
);
DROP INDEX orders_customer;
CREATE INDEX orders_customer ON orders (customer_id, frequent, created_at, id) WHERE customer_id IS NOT NULL;
CREATE INDEX orders_frequent ON orders (status, customer_id, created_at, id) WHERE frequent = 1;
