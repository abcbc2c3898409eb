// The API's answers, as far as the console reads them. docs/openapi.yaml has them in full.

export interface Me { actor: string; role: string; customer_id: string | null; stripe_route: boolean }

export interface Line {
  id: number;
  kind: "item" | "shipping" | "fee" | "discount" | "tax";
  sku: string | null;
  name: string;
  quantity: number;
  unit_price: number;
  discount: number;
  tax: number;
  tax_rate: string | null;
  amount: number;
  shipped: number;
  cancelled: number;
  returned: number;
  metadata?: object;
}

export interface OpenTransition { name: string; to: string; blockers: Blocker[] }

export interface Blocker { code: string; message: string; items?: { sku: string; wanted: number; available: number }[] }

export interface Order {
  id: number;
  status: string;
  version: number;
  customer_id: string | null;
  reference: string | null;
  currency: string;
  lines: Line[];
  tax_included: boolean;
  total: number;
  amount_paid: number;
  amount_refunded: number;
  amount_due: number;
  refund_due: number;
  attention?: string[];
  metadata?: object;
  due_at: string | null;
  created_at: string;
  transitions: OpenTransition[];
  payment_key: string;
  amount_pending: number;
  amount_unrecorded?: number;
  amount_cancelled: number;
  amount_returned: number;
  fulfillment: "none" | "partial" | "complete";
  contact: Contact;
}

export type Address = Partial<Record<"name" | "company" | "line1" | "line2" | "city" | "region" | "postal_code" | "country" | "phone", string>>;

export interface Contact { name?: string; email?: string; phone?: string; shipping_address?: Address; billing_address?: Address }

export interface Workflow {
  initial: string;
  states: { name: string; editable: boolean }[];
  transitions: { name: string; from: string[]; to: string; roles: string[]; effect: "settle" | "void" | "ship" | null }[];
}

export interface Payment {
  id: number;
  provider: string;
  external_id: string | null;
  wallet_id: number | null;
  amount: number;
  currency: string;
  refunded: number;
  created_at: string;
  occurred_at: string;
  reversed_at: string | null;
  claimed_order: string | null;
  dispute: "open" | "won" | "lost" | null;
  mismatch: string | null;
}

export interface Refund {
  id: number;
  payment_id: number;
  kind: "refund" | "store_credit" | "chargeback";
  wallet_id: number | null;
  amount: number;
  currency: string;
  reason: string | null;
  occurred_at: string;
  reversed_at: string | null;
}

export interface PendingPayment { id: number; provider: string; external_id: string; amount: number; currency: string; expires_at: string; created_at: string }

export interface Wallet { id: number; customer_id: string; currency: string; balance: number }

export interface Transfer {
  id: number;
  source: number | null;
  destination: number | null;
  memo: string | null;
  order_id: number | null;
  reversal_of: number | null;
}

export interface Article { id: number; title: string; body: string; version: number; owner: string; updated_at: string }
