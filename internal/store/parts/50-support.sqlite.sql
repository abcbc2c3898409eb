
-- Search ---------------------------------------------------------------------------------------------

-- The words that find an order, in lower case and without accents. Package words says how a text is cut into them.
CREATE TABLE order_words (
    block    INTEGER NOT NULL, -- order_id / 1024, so that the words of new orders lie together
    word     TEXT    NOT NULL,
    order_id INTEGER NOT NULL,
    source   TEXT    NOT NULL, -- like 'payment:7', or '' for the order's own row
    PRIMARY KEY (block, word, order_id, source)
) STRICT, WITHOUT ROWID;
-- Gives each block's first and last time. Ids do not tell: an imported order is older than its id.
CREATE INDEX orders_block ON orders (id / 1024, created_at);
