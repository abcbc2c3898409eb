// The API's answers that only the overview reads.

export interface ReportRow { day: string; currency: string; provider: string; amount_paid: number; amount_refunded: number }
