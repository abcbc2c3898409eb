-- orderd's PostgreSQL database: the twin of schema.sql, which explains the tables.
-- Indexed text is COLLATE "C": it compares as on SQLite, fast, and no locale upgrade can disorder an index.

CREATE TABLE schema_format (version BIGINT NOT NULL);
INSERT INTO schema_format VALUES (2);

-- A table's CHECKs are parsed again by every statement that writes it. A domain's are not.
CREATE DOMAIN orderd_version AS BIGINT CHECK (VALUE >= 1);
CREATE DOMAIN orderd_sum     AS BIGINT CHECK (VALUE BETWEEN 0 AND 9007199254740991);
CREATE DOMAIN orderd_amount  AS BIGINT CHECK (VALUE BETWEEN 1 AND 9007199254740991);

