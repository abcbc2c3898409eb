ALTER TABLE events ADD COLUMN owner TEXT COLLATE "C";
ALTER TABLE events ADD COLUMN other_owner TEXT COLLATE "C";

-- Nearly every row is rewritten. Building the indexes again afterwards is faster than updating them row by row.
-- events_subject stays, because it is the replica identity.
DROP INDEX events_position, events_type;

-- An order's events belong to the customer that it has now.
UPDATE events SET owner = o.customer_id FROM orders o WHERE subject = 'order:' || o.id AND o.customer_id IS NOT NULL;

-- A transfer's event belongs to the customers of its wallets. The second is named only if it is another one.
UPDATE events
SET owner = COALESCE(s.customer_id, d.customer_id), other_owner = CASE WHEN s.customer_id <> d.customer_id THEN d.customer_id END
FROM transfers t LEFT JOIN wallets s ON s.id = t.source LEFT JOIN wallets d ON d.id = t.destination
WHERE subject = 'transfer:' || t.id;

CREATE UNIQUE INDEX events_position ON events (position) WHERE position IS NOT NULL;
CREATE INDEX events_type ON events (type, position) WHERE type <> 'order.created' AND type <> 'order.transitioned';
CREATE INDEX events_owner       ON events (owner, position) WHERE owner IS NOT NULL;
CREATE INDEX events_other_owner ON events (other_owner, position) WHERE other_owner IS NOT NULL;
