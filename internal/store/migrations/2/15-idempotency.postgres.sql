-- Format 1 hashed the decoded input, and the request that was sent is not stored. These keys match by actor and name alone.
UPDATE idempotency_keys SET fingerprint = '';
