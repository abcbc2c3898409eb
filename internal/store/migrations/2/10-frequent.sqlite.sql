ALTER TABLE orders ADD COLUMN frequent INTEGER NOT NULL DEFAULT 0;
UPDATE orders SET frequent = 1 WHERE id IN (
    SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY created_at, id) AS nth FROM orders WHERE customer_id IS NOT NULL
    ) AS numbered WHERE nth > 200
);
