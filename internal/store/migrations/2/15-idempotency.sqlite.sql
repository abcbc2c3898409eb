ALTER TABLE idempotency_keys ADD COLUMN subject TEXT NOT NULL DEFAULT '';

-- Format 1 hashed the decoded input, and the request that was sent is not stored. These keys match by actor and name alone.
-- What an answer is about shows in its members.
UPDATE idempotency_keys SET fingerprint = x'', subject = COALESCE(CASE
    WHEN body = '' THEN NULL
    WHEN body -> 'lines' IS NOT NULL THEN 'order:' || (body ->> 'id')
    WHEN body -> 'memo' IS NOT NULL THEN 'transfer:' || (body ->> 'id')
    WHEN body -> 'provider' IS NOT NULL THEN COALESCE('order:' || (body ->> 'order_id'), 'payment:' || (body ->> 'id'))
    WHEN body -> 'payment_id' IS NOT NULL THEN (
        SELECT COALESCE('order:' || order_id, 'payment:' || payments.id) FROM payments WHERE payments.id = CAST(body ->> 'payment_id' AS BIGINT))
    WHEN body -> 'balance' IS NOT NULL THEN 'wallet:' || (body ->> 'id')
END, '');
CREATE INDEX idempotency_keys_subject ON idempotency_keys (subject);

-- The large members of stored answers, each kept once for all of a day's answers about one subject.
CREATE TABLE answer_parts (
    id         INTEGER PRIMARY KEY,
    subject    TEXT    NOT NULL,
    hash       TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT    NOT NULL
) STRICT;
CREATE UNIQUE INDEX answer_parts_hash ON answer_parts (subject, hash);
