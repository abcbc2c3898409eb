#!/bin/bash
# Has orderd 0.1 write a small shop, and keeps the database and the answers that 0.1 gave. Run it in this folder:
#
#   ./make.sh /path/to/orderd-0.1                  writes shop.sqlite and sqlite.jsonl
#   ./make.sh /path/to/orderd-0.1 postgres://...   writes shop.sql and postgres.jsonl, using that empty database
set -euo pipefail
orderd=$1 work=$(mktemp -d) address=127.0.0.1:${PORT:-18431}
db=${2:-$work/orderd.db} engine=${2:+postgres}
answers=${engine:=sqlite}.jsonl
export ORDERD_ADMIN_KEY=the-admin-key-of-format-1 ORDERD_STRIPE_WEBHOOK_SECRET=whsec_format1
as=$ORDERD_ADMIN_KEY
: >"$answers"

start() {
  "$orderd" serve --db "$db" --listen "$address" --kv sql --webhook-allow 127.0.0.1/32 >/dev/null 2>"$work/log" &
  server=$!
  curl -sf --retry 20 --retry-connrefused --retry-delay 1 "$address/readyz" >/dev/null
}
stop() { kill "$server" && wait "$server"; }
trap 'kill "$server" 2>/dev/null; rm -r "$work"' EXIT

send() { curl -sS --fail-with-body -X "$1" -H "Authorization: Bearer $as" "$address$2" -d "${3-}" "${@:4}"; }
post() { send POST "$@" >"$work/answer" || { cat "$work/answer"; exit 1; }; }
keep() { jq -c --arg token "$as" --arg path "$1" --arg key "${2-}" --arg body "${3-}" '{$token, $path, $key, $body, answer: .}' >>"$answers"; }
keyed() { post "$2" "$3" -H "Idempotency-Key: $1" && keep "$2" "$1" "$3" <"$work/answer"; }
get() { for path; do send GET "$path" | keep "$path"; done; }
stripe() {
  local body="{\"type\": \"$1\", \"data\": {\"object\": {\"currency\": \"eur\", $2}}}" now=$(date +%s)
  local signature=$(printf %s "$now.$body" | openssl dgst -sha256 -hmac "$ORDERD_STRIPE_WEBHOOK_SECRET" -r | cut -d' ' -f1)
  post /hooks/stripe "$body" -H "Stripe-Signature: t=$now,v1=$signature"
}
paid() { stripe payment_intent.succeeded "\"id\": \"$1\", \"amount_received\": $2, \"metadata\": {\"orderd_order_id\": \"$3\"}"; }
refunded() { stripe charge.refunded "\"id\": \"ch_$1\", \"payment_intent\": \"$1\", \"amount_refunded\": $2, \"captured\": true"; }
pay() { post "/orders/$1/payments" "{\"provider\": \"$2\", \"external_id\": \"$3\", \"amount\": $4, \"currency\": \"${5-EUR}\"}"; }
apply() { for transition in "${@:2}"; do post "/orders/$1/apply/$transition"; done; }

start
post /keys '{"name": "gone", "role": "reader"}'
send DELETE /keys/1
post /keys '{"name": "shop", "role": "backend", "limit": "enterprise"}'
shop=$(jq -r .key "$work/answer")
# The server is its own receiver, and answers 405. So these deliveries stay pending.
post /webhooks "{\"url\": \"http://$address/healthz\", \"types\": [\"article.created\"]}"
as=$shop

post /wallets '{"customer_id": "ann", "currency": "EUR"}'
post /wallets '{"customer_id": "bob", "currency": "EUR"}'
keyed credit /wallets/1/credits '{"amount": 10000, "memo": "Gift card"}'
keyed gift /transfers '{"source": 1, "destination": 2, "amount": 700, "currency": "EUR"}'
post /wallets/2/debits '{"amount": 100, "external_id": "fee-1"}'
keyed undo /transfers/3/reversal '{}'

lines='[{"sku": "MUG", "name": "Zoë’s mug", "quantity": 2, "unit_price": 1000}, {"name": "Delivery", "quantity": 1, "unit_price": 500},
  {"name": "Voucher", "quantity": 1, "unit_price": -100}]'
for n in {1..12}; do
  customer=$( ((n % 2)) && echo ann || echo bob)
  keyed "order-$n" /orders "{\"currency\": \"EUR\", \"customer_id\": \"$customer\", \"reference\": \"R-$n\", \"lines\": $lines,
    \"metadata\": {\"email\": \"$customer@example.com\"}}"
  ((n == 1)) || apply "$n" checkout
done
send PATCH /orders/1 '{"version": 1, "customer_id": "bob"}' >/dev/null # 1: a cart that changed hands
pay 2 bank tx-2 2000                                                   # 2: underpaid
keyed wallet /orders/3/payments '{"wallet_id": 1, "amount": 2400}'     # 3: paid from a wallet, and partly refunded
keyed refund /payments/2/refunds '{"amount": 300, "reason": "Scratched"}'
paid pi_4 2400 4 && apply 4 ship                                       # 4: shipped
pay 5 bank tx-1 800 && pay 5 bank 'tx-1 ' 800 && pay 5 Bank tx-1 800   # 5: delivered, paid by three twins
apply 5 ship deliver
keyed cancel /orders/6/apply/cancel '{"reason": "Changed my mind"}'    # 6: cancelled
post /orders/7/payments '{"wallet_id": 1, "amount": 2400}' -H 'Idempotency-Key: wallet-7'
apply 7 cancel                                                         # 7: cancelled, and refunded to the wallet
paid pi_8 2400 8 && apply 8 cancel && refunded pi_8 1000               # 8: cancelled, with a refund still due
apply 9 pay                                                            # 9: paid elsewhere
pay 10 bank tx-10 2400 USD                                             # 10: the wrong currency
refunded pi_11 400 && paid pi_11 2400 11                               # 11: the refund came first
paid pi_unmatched 900 999 && refunded pi_unmatched 200
refunded pi_never 500
post /orders '{"currency": "JPY"}'                                     # 13: no customer and no lines

post /articles '{"title": "Returns", "body": "Within 30 days."}'
send PATCH /articles/1 '{"version": 1, "title": "Returns and refunds"}' >/dev/null
post /articles '{"title": "Deleted"}'
send DELETE '/articles/2?version=1'
post /locks/nightly '{"ttl_ms": 3600000}'
post /tokens '{"customer_id": "ann"}' && ann=$(jq -r .token "$work/answer")
post /tokens '{"customer_id": "bob"}' && bob=$(jq -r .token "$work/answer")

as=$ORDERD_ADMIN_KEY
for n in {14..216}; do post /orders '{"currency": "EUR", "customer_id": "guest"}'; done # more than 200 of one customer
for n in 14 216; do
  send PATCH "/orders/$n" "{\"version\": 1, \"lines\": $lines}" >/dev/null
  apply "$n" checkout cancel
done
until [ "$(send GET /webhooks/1/deliveries | jq '[.data[] | select(.attempts > 0)] | length')" = 2 ]; do sleep 0.2; done
stop

# The only change by hand: what would expire is moved to the year 2100, so that the tests can run on any day.
later=4102444800000000
sql="UPDATE orders SET due_at = $later WHERE due_at IS NOT NULL; UPDATE orders SET timer_at = $later WHERE timer_at IS NOT NULL;
  UPDATE idempotency_keys SET created_at = $later; UPDATE tokens SET expires_at = $later;
  UPDATE deliveries SET next_attempt_at = $later, expires_at = $later"
if [ "$engine" = sqlite ]; then sqlite3 "$db" "$sql"; else psql -qc "$sql" "$db"; fi

start
get /keys /webhooks /webhooks/1/deliveries /articles /articles/1/history /wallets /wallets/{1,2}/entries /transfers
get /orders/{1..13} /orders/{1..13}/history /payments '/payments?unmatched=true' /payments/{1..11}/refunds '/events?limit=100'
get '/orders?reference=R-5' '/orders?status=paid' '/orders?customer_id=guest&'{status=cancelled,limit=5}
for as in "$ann" "$bob"; do get /orders /wallets '/events?limit=100'; done
stop

if [ "$engine" = sqlite ]; then
  cp "$db" shop.sqlite
else
  pg_dump --no-owner --rows-per-insert 1000 "$db" | grep -v '^\\' >shop.sql # without psql's own commands
fi
