// The API's answers about parcels and stock, as far as the console reads them.

export interface Units { id: number; quantity: number; restock?: boolean }

/** A shipment, a cancellation or a return. The console adds `kind`. */
export interface UnitRecord {
  kind: "shipment" | "cancellation" | "return";
  id: number;
  order_id: number;
  lines: Units[];
  created_at: string;
  carrier?: string | null;
  tracking?: string | null;
  tracking_url?: string | null;
  location?: string | null;
  amount?: number;
  reason?: string | null;
  reversed_at?: string | null;
  reversal_reason?: string | null;
}

export interface Level { sku: string; on_hand: number; reserved: number; available: number }

export interface Movement { id: number; kind: string; delta: number; on_hand: number; order_id: number | null; actor: string; reason: string | null; created_at: string }

export interface Reservation { order_id: number; quantity: number }
