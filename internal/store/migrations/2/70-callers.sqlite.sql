-- Only the hash of an existing key is stored, so its prefix stays unknown.
ALTER TABLE api_keys ADD COLUMN prefix TEXT;
ALTER TABLE api_keys ADD COLUMN last_used_at INTEGER;

ALTER TABLE webhooks ADD COLUMN down_since INTEGER;
ALTER TABLE webhooks ADD COLUMN paused_until INTEGER;
ALTER TABLE webhooks ADD COLUMN retried_at INTEGER NOT NULL DEFAULT 0;
