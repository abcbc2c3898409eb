-- Only the hash of an existing key is stored, so its prefix stays unknown.
ALTER TABLE api_keys ADD COLUMN prefix TEXT;
ALTER TABLE api_keys ADD COLUMN last_used_at BIGINT;

ALTER TABLE webhooks ADD COLUMN down_since BIGINT;
ALTER TABLE webhooks ADD COLUMN paused_until BIGINT;
ALTER TABLE webhooks ADD COLUMN retried_at BIGINT NOT NULL DEFAULT 0;
