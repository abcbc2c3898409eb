ALTER TABLE events ADD COLUMN owner TEXT;
ALTER TABLE events ADD COLUMN other_owner TEXT;

-- An order's events belong to the customer that it has now.
UPDATE events SET owner = (SELECT customer_id FROM orders WHERE id = CAST(substr(subject, 7) AS INTEGER))
WHERE substr(subject, 1, 6) = 'order:';

-- A transfer's event belongs to the customers of its wallets. The second is named only if it is another one.
UPDATE events SET (owner, other_owner) = (
    SELECT COALESCE(s.customer_id, d.customer_id), CASE WHEN s.customer_id <> d.customer_id THEN d.customer_id END
    FROM transfers t LEFT JOIN wallets s ON s.id = t.source LEFT JOIN wallets d ON d.id = t.destination
    WHERE t.id = CAST(substr(subject, 10) AS INTEGER)
) WHERE substr(subject, 1, 9) = 'transfer:';

CREATE INDEX events_owner       ON events (owner, position) WHERE owner IS NOT NULL;
CREATE INDEX events_other_owner ON events (other_owner, position) WHERE other_owner IS NOT NULL;
