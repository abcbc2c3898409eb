-- Fixed statistics give every database the same query plans. Without them SQLite may look for
-- one customer's paid orders among all the paid ones.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
    ('deliveries', 'deliveries', '1000000 500000 1'),
    ('deliveries', 'deliveries_due', '1000 500 10 1'),
    ('deliveries', 'deliveries_pending', '1000 500 1'),
    ('deliveries', 'deliveries_failed', '1000 500 1'),
    ('orders', 'orders_created', '1000000 1 1'),
    ('orders', 'orders_status', '1000000 200000 1 1'),
    ('orders', 'orders_customer', '1000000 10 10 1 1'),
    ('orders', 'orders_frequent', '1000 200 2 1 1'),
    ('orders', 'orders_reference', '1000000 1'),
    ('orders', 'orders_attention', '100 1 1'),
    ('orders', 'orders_timer', '1000 1 1');
ANALYZE sqlite_schema;
