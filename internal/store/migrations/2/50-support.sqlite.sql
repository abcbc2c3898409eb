CREATE TABLE order_words (
    block    INTEGER NOT NULL,
    word     TEXT    NOT NULL,
    order_id INTEGER NOT NULL,
    source   TEXT    NOT NULL,
    PRIMARY KEY (block, word, order_id, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX orders_block ON orders (id / 1024, created_at);
