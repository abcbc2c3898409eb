
CREATE TABLE order_words (
    block    BIGINT NOT NULL,
    word     TEXT COLLATE "C" NOT NULL,
    order_id BIGINT NOT NULL,
    source   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (block, word, order_id, source)
);
CREATE INDEX orders_block ON orders ((id / 1024), created_at);
