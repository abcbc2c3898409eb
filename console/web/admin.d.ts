// What the pages for keys, locks and webhooks read from the API.

export interface Key {
  id: number;
  name: string;
  role: string;
  limit: string | null;
  created_at: string;
  prefix: string | null;
  last_used_at: string | null;
}

export interface Lock {
  name: string;
  /** Oldest first. */
  holders: { actor: string; mode: string; fence: number; expires_at: string }[];
}

export interface Webhook {
  id: number;
  url: string;
  types: string[] | null;
  down_since: string | null;
  paused_until: string | null;
}

export interface Delivery {
  id: number;
  type: string;
  subject: string;
  status: "pending" | "delivered" | "failed";
  attempts: number;
  last_status: number | null;
  last_error: string | null;
  next_attempt_at: string | null;
}
