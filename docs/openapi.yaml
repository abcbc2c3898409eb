openapi: 3.1.0
info:
  title: orderd
  version: '1'
  summary: Orders, payments and wallets in which nothing acknowledged is lost and nothing happens twice.
  description: |
    A 2xx to a write means that it is on disk, and a 4xx that nothing changed. After a 5xx or no answer, repeat the request with the same `Idempotency-Key`.

    Bodies are JSON whatever the Content-Type says, up to 1 MiB. Money is an integer of minor units. Times are RFC 3339 in UTC. Every error is an RFC 9457 problem.

    Every answer carries `X-Request-Id`. An answer under a rate limit carries `X-RateLimit-Limit`, `X-RateLimit-Remaining`, `X-RateLimit-Reset`, `RateLimit` and `RateLimit-Policy`.
servers:
  - url: /
security:
  - bearer: []
tags:
  - {name: Orders, description: "Carts and orders, moved by the workflow's transitions."}
  - {name: Payments, description: "Money that arrived for an order, and its refunds."}
  - {name: Fulfillment, description: "Shipments, cancelled lines and returns."}
  - {name: Stock, description: "What is on hand, and what orders have reserved."}
  - {name: Books, description: "Reports for the accountant, and erasure."}
  - {name: Wallets, description: "Customers' balances on an append-only, double-entry ledger."}
  - {name: Articles, description: "Texts that several editors change, guarded by a version."}
  - {name: Events, description: "Every change, as a feed and as a stream."}
  - {name: Webhooks, description: "Events delivered to your servers, signed as Standard Webhooks."}
  - {name: Locks, description: Named locks with a lifetime and a fencing number.}
  - {name: Limits, description: Rate limits for a shop's own code.}
  - {name: Access, description: Keys for servers and staff; tokens for browsers.}
  - {name: Operations, description: "Health, metrics and the built-in pages."}

paths:
  /orders/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Orders]
      operationId: getOrder
      summary: Read an order
      description: "Roles: admin, backend, support, reader, warehouse, and its customer."
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      tags: [Orders]
      operationId: updateOrder
      summary: Change an order
      description: "Roles: admin, backend; support for `contact`, `reference` and `due_at`. Needs `version` or `If-Match`. Lines change only in an editable status, and so does a customer once there is one."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/OrderChange'}
            example: {version: 1, metadata: {gift: true}}
      x-problems: [not-found, conflict, not-editable, duplicate, locked, lock-lost, precondition-failed, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/apply/{transition}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Transition'}]
    post:
      tags: [Orders]
      operationId: applyTransition
      summary: Apply a transition
      description: "Roles: admin, and those that the transition lists; a customer only on its own order."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Application'}
            example: {expected_total: 2400}
      x-problems: [unknown-transition, not-found, conflict, transition-blocked, locked, lock-lost, precondition-failed, insufficient-funds, currency-mismatch, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/history:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Orders]
      operationId: getOrderHistory
      summary: List an order's events, oldest first
      description: "Roles: admin, backend, support, reader, warehouse, and its customer."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/History'}
        default: {$ref: '#/components/responses/Problem'}
  /workflow:
    get:
      tags: [Orders]
      operationId: getWorkflow
      summary: Read the workflow
      description: "Roles: all."
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [json, mermaid, dot], default: json}}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Workflow'}
        default: {$ref: '#/components/responses/Problem'}
  /orders:
    get:
      tags: [Orders]
      operationId: listOrders
      summary: List or search orders
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own."
      parameters:
        - {$ref: '#/components/parameters/OrderSearch'}
        - {$ref: '#/components/parameters/OrderStatuses'}
        - {$ref: '#/components/parameters/OrderCustomer'}
        - {$ref: '#/components/parameters/OrderReference'}
        - {$ref: '#/components/parameters/OrderAttention'}
        - {$ref: '#/components/parameters/OrderFulfillment'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/CreatedAfter'}
        - {$ref: '#/components/parameters/CreatedBefore'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Orders'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [Orders]
      operationId: createOrder
      summary: Create an order
      description: "Roles: admin, backend."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewOrder'}
            example: {currency: EUR, customer_id: c1, lines: [{name: Mug, quantity: 2, unit_price: 1200}]}
      x-problems: [duplicate, transition-blocked, amount-out-of-range, idempotency-key-reused]
      responses:
        '201': {$ref: '#/components/responses/OrderCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/payments:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Payments]
      operationId: createPayment
      summary: Record a provider's payment, or pay from a wallet
      description: "Roles: admin, backend; a customer pays from its own wallet. A wallet payment needs an `Idempotency-Key`. A repeated `external_id` is 200. `If-Match` names the order's version."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewPayment'}
            example: {provider: bank, external_id: tx-881, amount: 2400, currency: EUR}
      x-problems: [not-found, transition-blocked, duplicate, locked, lock-lost, precondition-failed, insufficient-funds, currency-mismatch, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Payment'}
        '201': {$ref: '#/components/responses/PaymentCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /payments:
    get:
      tags: [Payments]
      operationId: listPayments
      summary: List payments
      description: "Roles: admin, backend, support, reader. `from` and `until` bound `occurred_at`, and order the list by it."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {name: external_id, in: query, schema: {type: string}}
        - {name: unmatched, in: query, schema: {type: boolean}, description: "Only payments that belong to no order, and are not refunded in full."}
        - {$ref: '#/components/parameters/ReversedMoney'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Payments'}
        default: {$ref: '#/components/responses/Problem'}
  /payments/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Payments]
      operationId: getPayment
      summary: Read a payment
      description: "Roles: admin, backend, support, reader."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Payment'}
        default: {$ref: '#/components/responses/Problem'}
  /payments/{id}/refunds:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Payments]
      operationId: createRefund
      summary: Record a refund or a chargeback, or give store credit
      description: "Roles: admin, backend, support. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200. `If-Match` names the order's version."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewRefund'}
            example: {amount: 1200, external_id: rma-17, reason: One mug arrived broken.}
      x-problems: [currency-mismatch, not-found, duplicate, locked, lock-lost, precondition-failed, amount-out-of-range, not-refundable, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Refund'}
        '201': {$ref: '#/components/responses/RefundCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Payments]
      operationId: listRefunds
      summary: List a payment's refunds
      description: "Roles: admin, backend, support, reader."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/ReversedMoney'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Refunds'}
        default: {$ref: '#/components/responses/Problem'}
  /payments/{id}/refunds/{refund}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Refund'}]
    get:
      tags: [Payments]
      operationId: getRefund
      summary: Read a refund
      description: "Roles: admin, backend, support, reader."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Refund'}
        default: {$ref: '#/components/responses/Problem'}
  /payments/{id}/reversal:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Payments]
      operationId: reversePayment
      summary: Undo a provider's payment that was recorded in error
      description: "Roles: admin, backend, support. Its refunds go with it, and its `external_id` may be recorded again. Reverse its store credit first."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/MoneyCorrection'}
            example: {reason: It was entered on the wrong order.}
      x-problems: [not-found, locked, lock-lost, precondition-failed, idempotency-key-reused, duplicate, not-refundable]
      responses:
        '201': {$ref: '#/components/responses/PaymentCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /payments/{id}/refunds/{refund}/reversal:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Refund'}]
    post:
      tags: [Payments]
      operationId: reverseRefund
      summary: Undo a refund that failed or was mistyped
      description: "Roles: admin, backend, support. What the refund put into a wallet is taken back."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/MoneyCorrection'}
            example: {reason: The bank sent the money back.}
      x-problems: [not-found, locked, lock-lost, precondition-failed, idempotency-key-reused, duplicate, not-refundable, insufficient-funds]
      responses:
        '201': {$ref: '#/components/responses/RefundCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /refunds:
    get:
      tags: [Payments]
      operationId: listAllRefunds
      summary: List the refunds of all payments
      description: "Roles: admin, backend, support, reader. `from` and `until` bound `occurred_at`, and order the list by it."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/ReversedMoney'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Refunds'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/pending-payments:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Payments]
      operationId: createPendingPayment
      summary: Note money that is authorised or on its way
      description: "Roles: admin, backend. The payment with the same `provider` and `external_id` ends it. A repeat is 200, also after it has ended."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewPendingPayment'}
            example: {provider: paypal, external_id: 0VF52814937998046, amount: 2400, currency: EUR}
      x-problems: [not-found, locked, lock-lost, precondition-failed, idempotency-key-reused, duplicate, amount-out-of-range]
      responses:
        '200': {$ref: '#/components/responses/PendingPayment'}
        '201': {$ref: '#/components/responses/PendingPaymentCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Payments]
      operationId: listPendingPayments
      summary: List an order's pending payments
      description: "Roles: admin, backend, support, reader."
      parameters:
        - {name: ended, in: query, schema: {type: boolean, default: false}, description: "List those that have ended instead."}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/PendingPayments'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/pending-payments/{pending}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Pending'}]
    get:
      tags: [Payments]
      operationId: getPendingPayment
      summary: Read a pending payment
      description: "Roles: admin, backend, support, reader."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/PendingPayment'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Payments]
      operationId: endPendingPayment
      summary: End a pending payment
      description: "Roles: admin, backend. One that has ended already stays as it is."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      x-problems: [not-found, locked, lock-lost, precondition-failed, idempotency-key-reused]
      responses:
        '204': {description: It has ended.}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/dismissals:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Payments]
      operationId: dismissFlag
      summary: Take a flag off an order
      description: "Roles: admin, backend, support. The flag stays off, for guards too, until its cause ends and comes back. A flag that the order does not have is 409 `conflict`."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewDismissal'}
            example: {flag: underpaid, reason: We waive the rest.}
      x-problems: [not-found, locked, lock-lost, precondition-failed, idempotency-key-reused, duplicate, conflict]
      responses:
        '201': {$ref: '#/components/responses/OrderWithoutFlag'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /hooks/stripe:
    post:
      tags: [Payments]
      operationId: receiveStripeEvent
      summary: Receive an event from Stripe
      description: Signed by Stripe; takes no key. 404 unless `ORDERD_STRIPE_WEBHOOK_SECRET` is set. What cannot be stored now is 503, so Stripe sends it again.
      security: []
      parameters:
        - {name: Stripe-Signature, in: header, required: true, schema: {type: string}, description: At most 5 minutes old.}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/StripeEvent'}}}
      x-problems: [not-found]
      responses:
        '200': {description: The event needs no further delivery., content: {application/json: {schema: {$ref: '#/components/schemas/StripeReceipt'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /wallets:
    post:
      tags: [Wallets]
      operationId: createWallet
      summary: Create a wallet
      description: "Roles: admin, backend, support. There is one per customer and currency; a repeat is 200."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewWallet'}
            example: {customer_id: c1, currency: EUR}
      x-problems: [idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Wallet'}
        '201': {$ref: '#/components/responses/WalletCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Wallets]
      operationId: listWallets
      summary: List wallets
      description: "Roles: admin, backend, support, reader; a customer gets its own."
      parameters:
        - {name: customer_id, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Wallets'}
        default: {$ref: '#/components/responses/Problem'}
  /wallets/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Wallets]
      operationId: getWallet
      summary: Read a wallet
      description: "Roles: admin, backend, support, reader, and its customer."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Wallet'}
        default: {$ref: '#/components/responses/Problem'}
  /wallets/{id}/entries:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Wallets]
      operationId: listEntries
      summary: List a wallet's ledger entries
      description: "Roles: admin, backend, support, reader, and its customer."
      parameters:
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Entries'}
        default: {$ref: '#/components/responses/Problem'}
  /wallets/{id}/credits:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Wallets]
      operationId: creditWallet
      summary: Add money from the outside
      description: "Roles: admin, backend, support. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Adjustment'}
            example: {amount: 5000, external_id: giftcard-204}
      x-problems: [not-found, duplicate, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        '201': {$ref: '#/components/responses/TransferCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /wallets/{id}/debits:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Wallets]
      operationId: debitWallet
      summary: Take money to the outside
      description: "Roles: admin, backend. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Adjustment'}
            example: {amount: 500, external_id: payout-12}
      x-problems: [not-found, duplicate, insufficient-funds, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        '201': {$ref: '#/components/responses/TransferCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /transfers:
    post:
      tags: [Wallets]
      operationId: createTransfer
      summary: Move money between wallets
      description: "Roles: admin, backend. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewTransfer'}
            example: {source: 1, destination: 2, amount: 500, currency: EUR, external_id: gift-9}
      x-problems: [not-found, duplicate, insufficient-funds, currency-mismatch, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        '201': {$ref: '#/components/responses/TransferCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Wallets]
      operationId: listTransfers
      summary: List transfers
      description: "Roles: admin, backend, support, reader."
      parameters:
        - {name: external_id, in: query, schema: {type: string}}
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Transfers'}
        default: {$ref: '#/components/responses/Problem'}
  /transfers/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Wallets]
      operationId: getTransfer
      summary: Read a transfer
      description: "Roles: admin, backend, support, reader."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        default: {$ref: '#/components/responses/Problem'}
  /transfers/{id}/reversal:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Wallets]
      operationId: reverseTransfer
      summary: Undo a transfer, once
      description: "Roles: admin, backend; support reverses only a credit. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200. An order's transfer is undone only through the order."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Reversal'}}}
      x-problems: [not-found, duplicate, insufficient-funds, amount-out-of-range, not-refundable, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        '201': {$ref: '#/components/responses/TransferCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/shipments:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Fulfillment]
      operationId: createShipment
      summary: Record a parcel
      description: "Roles: admin, and those of a transition with `effect: ship`. That transition's status and guards must allow it. Without `lines`, all open units ship. The last unit applies the transition. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200, and so is a dry run."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewShipment'}
            example: {lines: [{id: 1, quantity: 1}], external_id: parcel-1, carrier: DHL, tracking: JD0146000031}
      x-problems: [not-found, conflict, precondition-failed, locked, lock-lost, idempotency-key-reused, duplicate, transition-blocked, quantity-out-of-range]
      responses:
        '200': {$ref: '#/components/responses/ShipmentFound'}
        '201': {$ref: '#/components/responses/ShipmentCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Fulfillment]
      operationId: listOrderShipments
      summary: List an order's shipments
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      parameters:
        - {$ref: '#/components/parameters/WithReversedRecords'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Shipments'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/shipments/{shipment}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/ShipmentID'}]
    get:
      tags: [Fulfillment]
      operationId: getShipment
      summary: Read a shipment
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/ShipmentFound'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      tags: [Fulfillment]
      operationId: updateShipment
      summary: Correct a shipment's carrier or tracking
      description: "Roles: admin, and those of a transition with `effect: ship`. Works in any status. `null` clears a field."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ShipmentChange'}
            example: {tracking: JD0146000032}
      x-problems: [not-found, conflict, precondition-failed, locked, lock-lost, idempotency-key-reused, not-editable]
      responses:
        '200': {$ref: '#/components/responses/ShipmentFound'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/shipments/{shipment}/reversal:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/ShipmentID'}]
    post:
      tags: [Fulfillment]
      operationId: reverseShipment
      summary: Undo a shipment that was recorded in error
      description: "Roles: admin, and those of a transition with `effect: ship`. A `ship` transition must leave the order's status, and the units must not have come back."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RecordReversal'}
            example: {reason: Wrong order.}
      x-problems: [not-found, conflict, precondition-failed, locked, lock-lost, idempotency-key-reused, duplicate, transition-blocked, quantity-out-of-range]
      responses:
        '201': {$ref: '#/components/responses/ShipmentCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /shipments:
    get:
      tags: [Fulfillment]
      operationId: listShipments
      summary: List the shipments of all orders
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/WithReversedRecords'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Shipments'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/cancellations:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Fulfillment]
      operationId: createCancellation
      summary: Cancel units that have not shipped
      description: "Roles: admin, backend, support. The status must not be editable, and a `void` transition must leave it. The last open unit ships or voids the order. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200, and so is a dry run."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewCancellation'}
            example: {lines: [{id: 1, quantity: 1}], external_id: ticket-42, reason: Sold out.}
      x-problems: [not-found, conflict, precondition-failed, locked, lock-lost, idempotency-key-reused, duplicate, transition-blocked, quantity-out-of-range]
      responses:
        '200': {$ref: '#/components/responses/CancellationFound'}
        '201': {$ref: '#/components/responses/CancellationCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Fulfillment]
      operationId: listOrderCancellations
      summary: List an order's cancellations
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      parameters:
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Cancellations'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/cancellations/{cancellation}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/CancellationID'}]
    get:
      tags: [Fulfillment]
      operationId: getCancellation
      summary: Read a cancellation
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/CancellationFound'}
        default: {$ref: '#/components/responses/Problem'}
  /cancellations:
    get:
      tags: [Fulfillment]
      operationId: listCancellations
      summary: List the cancellations of all orders
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Cancellations'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/returns:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Fulfillment]
      operationId: createReturn
      summary: Record units that came back
      description: "Roles: admin, backend, support, warehouse. It raises `refund_due`, and moves no money. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200, and so is a dry run."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewReturn'}
            example: {lines: [{id: 1, quantity: 1, restock: true}], external_id: rma-17, reason: Too small.}
      x-problems: [not-found, conflict, precondition-failed, locked, lock-lost, idempotency-key-reused, duplicate, quantity-out-of-range, amount-out-of-range]
      responses:
        '200': {$ref: '#/components/responses/ReturnFound'}
        '201': {$ref: '#/components/responses/ReturnCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Fulfillment]
      operationId: listOrderReturns
      summary: List an order's returns
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      parameters:
        - {$ref: '#/components/parameters/WithReversedRecords'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Returns'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/returns/{return}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/ReturnID'}]
    get:
      tags: [Fulfillment]
      operationId: getReturn
      summary: Read a return
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/ReturnFound'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/returns/{return}/reversal:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/ReturnID'}]
    post:
      tags: [Fulfillment]
      operationId: reverseReturn
      summary: Undo a return that was recorded in error
      description: "Roles: admin, backend, support, warehouse. A refund that was made for the return stays."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RecordReversal'}
            example: {reason: Wrong order.}
      x-problems: [not-found, conflict, precondition-failed, locked, lock-lost, idempotency-key-reused, duplicate]
      responses:
        '201': {$ref: '#/components/responses/ReturnCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /returns:
    get:
      tags: [Fulfillment]
      operationId: listReturns
      summary: List the returns of all orders
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own, without reasons."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/WithReversedRecords'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Returns'}
        default: {$ref: '#/components/responses/Problem'}
  /stock:
    get:
      tags: [Stock]
      operationId: listStock
      summary: List the tracked SKUs
      description: "Roles: admin, backend, support, warehouse, reader. In the order in which tracking began. A SKU that is not listed is not tracked."
      parameters:
        - {name: sku, in: query, schema: {type: array, maxItems: 1000, items: {type: string}}, description: Only these SKUs. Repeat the parameter for each.}
        - {name: q, in: query, schema: {type: string}, description: "Only SKUs that begin with this, in any letter case."}
        - {name: available_below, in: query, schema: {type: integer, format: int64}, description: Only SKUs with fewer units available.}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/StockLevels'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Stock]
      operationId: untrackStock
      summary: Stop tracking a SKU
      description: "Roles: admin, backend, warehouse. The SKU then blocks no order. Its movements stay."
      parameters:
        - {$ref: '#/components/parameters/RequiredSKU'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
      x-problems: [not-found, idempotency-key-reused]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Problem'}
  /stock/adjustments:
    post:
      tags: [Stock]
      operationId: createStockAdjustment
      summary: Count or adjust stock
      description: "Roles: admin, backend, warehouse. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200. All items take effect, or none. A SKU's first adjustment starts tracking it. `conflict` means that an `expected` is stale, or that the workflow has no `ship` effect."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewStockAdjustment'}
            example: {items: [{sku: MUG-1, count: 10}], reason: First count, external_id: count-1}
      x-problems: [conflict, duplicate, quantity-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/StockAdjustment'}
        '201': {$ref: '#/components/responses/StockAdjustmentCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Stock]
      operationId: listStockAdjustments
      summary: List adjustments
      description: "Roles: admin, backend, support, warehouse, reader."
      parameters:
        - {name: external_id, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/StockAdjustments'}
        default: {$ref: '#/components/responses/Problem'}
  /stock/adjustments/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Stock]
      operationId: getStockAdjustment
      summary: Read an adjustment
      description: "Roles: admin, backend, support, warehouse, reader."
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/StockAdjustment'}
        default: {$ref: '#/components/responses/Problem'}
  /stock/movements:
    get:
      tags: [Stock]
      operationId: listStockMovements
      summary: List the changes to what is on hand
      description: "Roles: admin, backend, support, warehouse, reader."
      parameters:
        - {name: sku, in: query, schema: {type: string}, example: MUG-1}
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/StockMovements'}
        default: {$ref: '#/components/responses/Problem'}
  /stock/reservations:
    get:
      tags: [Stock]
      operationId: listStockReservations
      summary: List the orders that hold a SKU
      description: "Roles: admin, backend, support, warehouse, reader."
      parameters:
        - {$ref: '#/components/parameters/RequiredSKU'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/StockReservations'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/notes:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Orders]
      operationId: addNote
      summary: Add a note to an order's history
      description: "Roles: admin, backend, support, warehouse. It raises the version and moves no deadline. Customers never see the text."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewNote'}
            example: {text: Asked us to leave the parcel next door.}
      x-problems: [not-found, conflict, locked, lock-lost, precondition-failed, idempotency-key-reused]
      responses:
        '201':
          description: The note.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Note'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        default: {$ref: '#/components/responses/Problem'}
  /order-lines:
    get:
      tags: [Books]
      operationId: listOrderLines
      summary: List the lines of orders
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own. The filters choose orders."
      parameters:
        - {$ref: '#/components/parameters/OrderSearch'}
        - {$ref: '#/components/parameters/OrderStatuses'}
        - {$ref: '#/components/parameters/OrderCustomer'}
        - {$ref: '#/components/parameters/OrderReference'}
        - {$ref: '#/components/parameters/OrderAttention'}
        - {$ref: '#/components/parameters/OrderFulfillment'}
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {$ref: '#/components/parameters/CreatedAfter'}
        - {$ref: '#/components/parameters/CreatedBefore'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/OrderLines'}
        default: {$ref: '#/components/responses/Problem'}
  /reports/daily:
    get:
      tags: [Books]
      operationId: getDailyReport
      summary: Add up each day's payments and refunds
      description: >-
        Roles: admin, backend, support, reader. There is a row for each day, currency and provider that had money.
        A payment or a refund counts on the day of its `occurred_at`. If it is reversed, it stays there, and counts as negative
        on the day of the reversal.
      parameters:
        - {$ref: '#/components/parameters/From'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/TimeZone'}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 500}, description: The most rows that a page holds.}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/SheetFormat'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/DailyReport'}
        default: {$ref: '#/components/responses/Problem'}
  /erasures:
    post:
      tags: [Books]
      operationId: createErasure
      summary: Erase a customer, or the person in one order
      description: "Roles: admin. It cannot be undone. Amounts, the names of lines, dates and countries stay."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewErasure'}
            example: {order_id: 1}
      x-problems: [not-found, not-erasable, locked, idempotency-key-reused]
      responses:
        '201':
          description: What was erased.
          headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/Erasure'}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Books]
      operationId: listErasures
      summary: List erasures
      description: "Roles: admin."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Erasures'}
        default: {$ref: '#/components/responses/Problem'}
  /erasures/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Books]
      operationId: getErasure
      summary: Read an erasure
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200':
          description: The erasure.
          content: {application/json: {schema: {$ref: '#/components/schemas/Erasure'}}}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks:
    post:
      tags: [Webhooks]
      operationId: createWebhook
      summary: Create a webhook
      description: "Roles: admin. The secret is shown only here."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewWebhook'}
            example: {url: 'https://shop.example/hooks/orderd', types: [order.transitioned]}
      x-problems: []
      responses:
        '201': {$ref: '#/components/responses/WebhookCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Webhooks]
      operationId: listWebhooks
      summary: List webhooks
      description: "Roles: admin."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Webhooks'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Webhooks]
      operationId: getWebhook
      summary: Read a webhook
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200': {description: The webhook., content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Webhooks]
      operationId: deleteWebhook
      summary: Delete a webhook
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}/deliveries:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Webhooks]
      operationId: listDeliveries
      summary: List a webhook's deliveries
      description: "Roles: admin."
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [pending, delivered, failed]}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Deliveries'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}/deliveries/{delivery}/retry:
    parameters: [{$ref: '#/components/parameters/ID'}, {name: delivery, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}]
    post:
      tags: [Webhooks]
      operationId: retryDelivery
      summary: Send a delivery again
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200': {description: The delivery., content: {application/json: {schema: {$ref: '#/components/schemas/Delivery'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}/retry:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Webhooks]
      operationId: retryDeliveries
      summary: Send every failed or pending delivery again
      description: "Roles: admin. A receiver that is down, or has asked for a pause, is tried at once."
      x-problems: [not-found]
      responses:
        '200': {description: The deliveries are due now., content: {application/json: {schema: {$ref: '#/components/schemas/Retried'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /locks:
    get:
      tags: [Locks]
      operationId: listLocks
      summary: List the held locks
      description: "Roles: admin, backend, support, reader."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Locks'}
        default: {$ref: '#/components/responses/Problem'}
  /locks/{name}:
    parameters: [{$ref: '#/components/parameters/LockName'}]
    post:
      tags: [Locks]
      operationId: acquireLock
      summary: Take a lock
      description: "Roles: admin, backend; warehouse for `order:*`. `order:{id}` is the lock that writes to that order take."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LockRequest'}
            example: {ttl_ms: 30000, wait_ms: 2000}
      x-problems: [locked]
      responses:
        '201': {$ref: '#/components/responses/GrantCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Locks]
      operationId: getLock
      summary: Read a lock's holders
      description: "Roles: admin, backend, support, reader; warehouse for `order:*`. A free name has no holders."
      x-problems: []
      responses:
        '200': {description: The lock., content: {application/json: {schema: {$ref: '#/components/schemas/Lock'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Locks]
      operationId: releaseLock
      summary: Release a lock
      description: "Roles: admin, backend; warehouse for `order:*`. Needs `Lock-Token`, or `force` from an admin."
      parameters:
        - {$ref: '#/components/parameters/LockToken'}
        - {name: force, in: query, schema: {type: boolean}, description: "Release every holder.", example: true}
        - name: fence
          in: query
          schema: {type: integer, format: int64, minimum: 1}
          description: "With `force`: the fence of the newest holder that you saw. If the newest holder now has another, nothing is released."
          example: 1
      x-problems: [lock-lost, conflict]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /locks/{name}/refresh:
    parameters: [{$ref: '#/components/parameters/LockName'}]
    post:
      tags: [Locks]
      operationId: refreshLock
      summary: Extend a lock
      description: "Roles: admin, backend; warehouse for `order:*`. Needs `Lock-Token`."
      parameters:
        - {name: Lock-Token, in: header, required: true, schema: {type: string}, description: The token of the grant., example: $LOCK_TOKEN}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LockRefresh'}
            example: {ttl_ms: 30000}
      x-problems: [lock-lost]
      responses:
        '200': {description: The grant with its new expiry., content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /keys:
    post:
      tags: [Access]
      operationId: createKey
      summary: Create a key
      description: "Roles: admin. The key is shown only here. Its name is the actor; rotate a key by making another of that name."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewKey'}
            example: {name: storefront, role: backend}
      x-problems: []
      responses:
        '201': {$ref: '#/components/responses/KeyCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Access]
      operationId: listKeys
      summary: List keys
      description: "Roles: admin."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Keys'}
        default: {$ref: '#/components/responses/Problem'}
  /keys/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Access]
      operationId: getKey
      summary: Read a key
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200': {description: The key without its secret., content: {application/json: {schema: {$ref: '#/components/schemas/Key'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Access]
      operationId: revokeKey
      summary: Revoke a key
      description: "Roles: admin. The key, its tokens and their streams stop on every node within 5 seconds. The last admin key cannot be revoked here."
      x-problems: [not-found, conflict]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /tokens:
    post:
      tags: [Access]
      operationId: createToken
      summary: Create a customer's browser token
      description: "Roles: admin, backend. The token dies with the key that made it."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewToken'}
            example: {customer_id: c1}
      x-problems: []
      responses:
        '201': {$ref: '#/components/responses/TokenCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /me:
    get:
      tags: [Access]
      operationId: getCaller
      summary: Read who is calling
      description: "Roles: all."
      x-problems: []
      responses:
        '200': {description: The caller., content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /articles:
    post:
      tags: [Articles]
      operationId: createArticle
      summary: Create an article
      description: "Roles: admin, backend, editor."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewArticle'}
            example: {title: Returns, body: Send it back within 30 days.}
      x-problems: [idempotency-key-reused]
      responses:
        '201': {$ref: '#/components/responses/ArticleCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Articles]
      operationId: listArticles
      summary: List articles
      description: "Roles: admin, backend, support, reader, editor."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Articles'}
        default: {$ref: '#/components/responses/Problem'}
  /articles/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Articles]
      operationId: getArticle
      summary: Read an article
      description: "Roles: admin, backend, support, reader, editor."
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Article'}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      tags: [Articles]
      operationId: updateArticle
      summary: Change an article
      description: "Roles: admin, backend, and the editor who owns it. Needs `version` or `If-Match`."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ArticleChange'}
            example: {version: 1, title: Returns and exchanges}
      x-problems: [not-found, conflict, precondition-failed, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Article'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Articles]
      operationId: deleteArticle
      summary: Delete an article
      description: "Roles: admin, backend, and the editor who owns it. Needs `version` or `If-Match`."
      parameters:
        - {name: version, in: query, schema: {type: integer}, example: 1}
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
      x-problems: [not-found, conflict, precondition-failed, idempotency-key-reused]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        default: {$ref: '#/components/responses/Problem'}
  /articles/{id}/history:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Articles]
      operationId: getArticleHistory
      summary: List an article's events, oldest first
      description: "Roles: admin, backend, support, reader, editor. It stays readable after the article is deleted."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/History'}
        default: {$ref: '#/components/responses/Problem'}
  /events:
    get:
      tags: [Events]
      operationId: listEvents
      summary: Read the feed, oldest first
      description: "Roles: all; a caller gets only what it may read. A position beyond the end is 400."
      parameters:
        - {$ref: '#/components/parameters/After'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/EventType'}
      x-problems: []
      responses:
        '200': {description: The events after the position., content: {application/json: {schema: {$ref: '#/components/schemas/Feed'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /events/stream:
    get:
      tags: [Events]
      operationId: streamEvents
      summary: Follow the feed as server-sent events
      description: "Roles: all; a caller gets only what it may read. Each message's `id` is its position, and its `data` is the event."
      parameters:
        - {$ref: '#/components/parameters/After'}
        - {$ref: '#/components/parameters/EventType'}
        - {name: Last-Event-ID, in: header, schema: {type: integer, minimum: 0}, description: The position to resume after.}
      x-problems: []
      responses:
        '200': {description: A stream with heartbeats., content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /limits/{name}/consume:
    parameters: [{$ref: '#/components/parameters/LimitName'}]
    post:
      tags: [Limits]
      operationId: consumeLimit
      summary: Take tokens from a limit
      description: "Roles: admin, backend. `tokens: 0` only looks."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Consumption'}
            example: {key: 'ada@example.com'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Allowance'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /limits/{name}/reserve:
    parameters: [{$ref: '#/components/parameters/LimitName'}]
    post:
      tags: [Limits]
      operationId: reserveLimit
      summary: Book a bucket's future tokens
      description: "Roles: admin, backend."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reservation'}
            example: {key: 'ada@example.com', max_wait_ms: 5000}
      x-problems: [not-found]
      responses:
        '200': {description: How long to wait before using the tokens., content: {application/json: {schema: {$ref: '#/components/schemas/Booking'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /limits/{name}/reset:
    parameters: [{$ref: '#/components/parameters/LimitName'}]
    post:
      tags: [Limits]
      operationId: resetLimit
      summary: Forget a key's use of a limit
      description: "Roles: admin, backend."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LimitReset'}
            example: {key: 'ada@example.com'}
      x-problems: [not-found]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /healthz:
    get:
      tags: [Operations]
      operationId: getHealth
      summary: Check that the process is up
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {description: It is up., content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /readyz:
    get:
      tags: [Operations]
      operationId: getReadiness
      summary: Check that the node can serve
      description: Open to all, without a key. A 503 names what is down.
      security: []
      x-problems: []
      responses:
        '200': {description: It can serve., content: {application/json: {schema: {$ref: '#/components/schemas/Readiness'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /runtime:
    get:
      tags: [Operations]
      operationId: getRuntime
      summary: Read the process's counters
      description: "Roles: admin, backend, support, reader."
      x-problems: []
      responses:
        '200': {description: The counters., content: {application/json: {schema: {$ref: '#/components/schemas/Runtime'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      tags: [Operations]
      operationId: getMetrics
      summary: Read Prometheus metrics
      description: "Roles: admin, backend, support, reader."
      x-problems: []
      responses:
        '200': {description: The Prometheus text format., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /openapi.yaml:
    get:
      tags: [Operations]
      operationId: getOpenAPI
      summary: Read this description
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {description: This file., content: {application/yaml: {}}}
        default: {$ref: '#/components/responses/Problem'}
  /docs:
    get:
      tags: [Operations]
      operationId: getDocs
      summary: Read the API reference
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Page'}
        default: {$ref: '#/components/responses/Problem'}
  /problems/{code}:
    parameters: [{$ref: '#/components/parameters/Code'}]
    get:
      tags: [Operations]
      operationId: getProblemPage
      summary: Read what a problem means
      description: Open to all, without a key.
      security: []
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Page'}
        default: {$ref: '#/components/responses/Problem'}
  /console/:
    get:
      tags: [Operations]
      operationId: getConsole
      summary: Open the console
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Page'}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}
  /console/{file}:
    parameters: [{$ref: '#/components/parameters/File'}]
    get:
      tags: [Operations]
      operationId: getConsoleFile
      summary: Read one of the console's files
      description: Open to all, without a key.
      security: []
      x-problems: [not-found]
      responses:
        '200': {description: "A script, a style sheet or an image.", content: {'*/*': {}}}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A key or a customer's token.}

  parameters:
    ID: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    Refund: {name: refund, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    Transition: {name: transition, in: path, required: true, schema: {type: string}, example: checkout}
    LockName: {name: name, in: path, required: true, schema: {type: string, pattern: '^[A-Za-z0-9_.:-]{1,255}$'}, example: 'order:1'}
    LimitName: {name: name, in: path, required: true, schema: {type: string}, example: login}
    Code: {name: code, in: path, required: true, schema: {type: string}, example: conflict}
    File: {name: file, in: path, required: true, schema: {type: string}, example: orderd.js}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}, description: The most rows that a page holds.}
    Cursor: {name: cursor, in: query, schema: {type: string}, description: The `next_cursor` of the page before.}
    Format: {name: format, in: query, schema: {type: string, enum: [json, csv, ndjson], default: json}, description: CSV and NDJSON stream the whole filtered list.}
    SheetFormat: {name: format, in: query, schema: {type: string, enum: [json, csv, ndjson, xlsx], default: json}, description: All but JSON hold the whole filtered list.}
    From: {name: from, in: query, schema: {type: string}, description: "The first time, or the first day in `time_zone`.", example: '2027-01-01'}
    Until: {name: until, in: query, schema: {type: string}, description: The first time or day that is left out., example: '2027-02-01'}
    TimeZone: {name: time_zone, in: query, schema: {type: string, default: UTC}, description: "The zone of days, and of a spreadsheet's times.", example: Europe/Berlin}
    After: {name: after, in: query, schema: {type: integer, minimum: 0}, description: The last position already seen.}
    EventType: {name: type, in: query, schema: {type: string}, description: "Only events of these types, separated by commas.", example: "order.created,order.transitioned"}
    IfMatch: {name: If-Match, in: header, schema: {type: string}, description: Stands in for `version`; a mismatch is 412., example: '"3"'}
    IfNoneMatch: {name: If-None-Match, in: header, schema: {type: string}, description: 304 if this is still the ETag.}
    LockToken: {name: Lock-Token, in: header, schema: {type: string}, description: The token of a lock that the caller holds.}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      schema: {type: string}
      description: Up to 255 characters. A repeat within 24 hours gets the first success's answer; another request under the key is 422.

    OrderSearch:
      name: q
      in: query
      schema: {type: string}
      example: zoe muller
      description: >-
        Up to 16 words. Each must be the order's id, or begin a word of its reference, customer id, names, e-mail address,
        phone numbers, postal codes, tracking numbers or payments' external ids. Letter case and accents do not matter. Not for customers.
    OrderStatuses: {name: status, in: query, schema: {type: string}, example: "paid,shipped", description: "One or more statuses, separated by commas. An unknown one is 400."}
    OrderCustomer: {name: customer_id, in: query, schema: {type: string}, description: Only this customer's orders.}
    OrderReference: {name: reference, in: query, schema: {type: string}, description: Only the order with exactly this reference.}
    OrderAttention: {name: attention, in: query, schema: {type: string}, example: refund_due, description: "`true` for orders with any flag, `false` for those with none, or one flag's name. Not for customers."}
    OrderFulfillment: {name: fulfillment, in: query, schema: {type: string, enum: [none, partial, complete]}, description: How much of the order has shipped.}
    CreatedAfter: {name: created_after, in: query, schema: {type: string, format: date-time}, description: Only orders created after this time.}
    CreatedBefore: {name: created_before, in: query, schema: {type: string, format: date-time}, description: Only orders created before this time.}
    Pending: {name: pending, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    ReversedMoney: {name: reversed, in: query, schema: {type: boolean, default: false}, description: Also list those that were reversed.}
    ShipmentID: {name: shipment, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    CancellationID: {name: cancellation, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    ReturnID: {name: return, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    WithReversedRecords: {name: reversed, in: query, schema: {type: boolean, default: false}, description: Also list those that were reversed.}
    RequiredSKU: {name: sku, in: query, required: true, schema: {type: string}, example: MUG-1}
  headers:
    ETag: {required: true, schema: {type: string}, description: The version in quotes.}
    Location: {required: true, schema: {type: string}, description: Where to read what was created.}
    Replayed: {schema: {type: string, enum: ['true']}, description: This is the stored answer to an earlier request with the same key.}
    RetryAfter: {schema: {type: integer, minimum: 1}, description: "Seconds to wait; sent with `locked`, `rate-limited` and `unavailable`."}
    RequestID: {required: true, schema: {type: string}, description: "The request's own if it was sane, else a new one."}
    RateLimitLimit: {schema: {type: integer}, description: The size of the limit.}
    RateLimitRemaining: {schema: {type: integer}, description: What is left of it.}
    RateLimitReset: {schema: {type: integer}, description: "When it resets, in epoch seconds."}
    RateLimit: {schema: {type: string}, description: "What is left, in the IETF's form."}
    RateLimitPolicy: {schema: {type: string}, description: "The limit, in the IETF's form."}

  responses:
    Done: {description: Done.}
    NotModified: {description: The ETag is still current.}
    Page: {description: A web page., content: {text/html: {}}}
    Problem:
      description: A refusal or a failure; `type` says which.
      headers: {X-Request-Id: {$ref: '#/components/headers/RequestID'}, Retry-After: {$ref: '#/components/headers/RetryAfter'}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    BadRequest:
      description: "`invalid-request`, for a bad body, header or query parameter; or `unknown-transition`."
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Conflict:
      description: "`conflict`, `transition-blocked`, `locked`, `lock-lost`, `not-editable` or `duplicate`."
      headers: {Retry-After: {$ref: '#/components/headers/RetryAfter'}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    PreconditionFailed:
      description: "`precondition-failed`; `If-Match` names another version."
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Unprocessable:
      description: "`insufficient-funds`, `currency-mismatch`, `amount-out-of-range`, `not-refundable` or `idempotency-key-reused`."
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    RateLimited:
      description: "`rate-limited`; nothing was consumed."
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
        X-RateLimit-Limit: {$ref: '#/components/headers/RateLimitLimit'}
        X-RateLimit-Remaining: {$ref: '#/components/headers/RateLimitRemaining'}
        X-RateLimit-Reset: {$ref: '#/components/headers/RateLimitReset'}
        RateLimit: {$ref: '#/components/headers/RateLimit'}
        RateLimit-Policy: {$ref: '#/components/headers/RateLimitPolicy'}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Allowance:
      description: The tokens were taken.
      headers:
        X-RateLimit-Limit: {$ref: '#/components/headers/RateLimitLimit'}
        X-RateLimit-Remaining: {$ref: '#/components/headers/RateLimitRemaining'}
        X-RateLimit-Reset: {$ref: '#/components/headers/RateLimitReset'}
        RateLimit: {$ref: '#/components/headers/RateLimit'}
        RateLimit-Policy: {$ref: '#/components/headers/RateLimitPolicy'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Allowance'}}}
    Order:
      description: The order.
      headers: {ETag: {$ref: '#/components/headers/ETag'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
    OrderCreated:
      description: The new order.
      headers:
        Location: {$ref: '#/components/headers/Location'}
        ETag: {$ref: '#/components/headers/ETag'}
        Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
    Article:
      description: The article.
      headers: {ETag: {$ref: '#/components/headers/ETag'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}
    ArticleCreated:
      description: The new article.
      headers:
        Location: {$ref: '#/components/headers/Location'}
        ETag: {$ref: '#/components/headers/ETag'}
        Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}
    WebhookCreated:
      description: The new webhook, with its secret.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}
    KeyCreated:
      description: The new key, with its secret.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Key'}}}
    TokenCreated:
      description: The new token.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
    GrantCreated:
      description: The lock is yours until it expires.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}
    Workflow:
      description: The workflow, or its diagram.
      content: {application/json: {schema: {$ref: '#/components/schemas/Workflow'}}, text/plain: {schema: {type: string}}, text/vnd.graphviz: {schema: {type: string}}}
    Articles:
      description: A page of articles, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Article'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Webhooks:
      description: A page of webhooks, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Webhook'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Deliveries:
      description: A page of deliveries, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Delivery'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Keys:
      description: A page of keys, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Key'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Locks:
      description: A page of held locks, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Lock'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    History:
      description: A page of events, oldest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Event'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}

    Orders:
      description: A page of orders, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Order'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
    PendingPayment:
      description: The pending payment.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/PendingPayment'}}}
    PendingPaymentCreated:
      description: The new pending payment.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/PendingPayment'}}}
    PendingPayments:
      description: A page of pending payments, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/PendingPayment'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    OrderWithoutFlag:
      description: The order, without the flag.
      headers: {ETag: {$ref: '#/components/headers/ETag'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
    Payment:
      description: The payment.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Payment'}}}
    PaymentCreated:
      description: The new payment.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Payment'}}}
    Refund:
      description: The refund.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Refund'}}}
    RefundCreated:
      description: The new refund.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Refund'}}}
    Wallet:
      description: The wallet.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Wallet'}}}
    WalletCreated:
      description: The new wallet.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Wallet'}}}
    Transfer:
      description: The transfer.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Transfer'}}}
    TransferCreated:
      description: The new transfer.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Transfer'}}}
    Payments:
      description: A page of payments, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Payment'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
    Refunds:
      description: A page of refunds, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Refund'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
    Wallets:
      description: A page of wallets, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Wallet'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Entries:
      description: A page of entries, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Entry'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
    Transfers:
      description: A page of transfers, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Transfer'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
    ShipmentFound:
      description: The shipment.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Shipment'}}}
    ShipmentCreated:
      description: The shipment that was made, or reversed.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Shipment'}}}
    Shipments:
      description: A page of shipments, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Shipment'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    CancellationFound:
      description: The cancellation.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Cancellation'}}}
    CancellationCreated:
      description: The cancellation that was made.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Cancellation'}}}
    Cancellations:
      description: A page of cancellations, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Cancellation'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    ReturnFound:
      description: The return.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Return'}}}
    ReturnCreated:
      description: The return that was made, or reversed.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Return'}}}
    Returns:
      description: A page of returns, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Return'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    StockAdjustment:
      description: The adjustment.
      headers: {Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/StockAdjustment'}}}
    StockAdjustmentCreated:
      description: The new adjustment.
      headers: {Location: {$ref: '#/components/headers/Location'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/StockAdjustment'}}}
    StockLevels:
      description: A page of SKUs, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/StockLevel'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    StockAdjustments:
      description: A page of adjustments, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/StockAdjustment'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    StockMovements:
      description: A page of movements, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/StockMovement'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    StockReservations:
      description: A page of reservations, newest order first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/StockReservation'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    OrderLines:
      description: A page of lines, newest order first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/OrderLine'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
    DailyReport:
      description: A page of the report, oldest day first, or an export of it all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/ReportRow'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
    Erasures:
      description: A page of erasures, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Erasure'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
  schemas:
    ID: {type: integer, format: int64, minimum: 1}
    OptionalID: {type: [integer, 'null'], format: int64, minimum: 1}
    Money: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991, description: Minor units.}
    Amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: Minor units.}
    SignedMoney: {type: integer, format: int64, minimum: -9007199254740991, maximum: 9007199254740991, description: Minor units.}
    Currency: {type: string, pattern: '^[A-Z]{3}$', description: ISO 4217.}
    AnyCaseCurrency: {type: string, pattern: '^[A-Za-z]{3}$', description: ISO 4217 in any letter case.}
    Time: {type: string, format: date-time}
    OptionalTime: {type: [string, 'null'], format: date-time}
    Name: {type: string, minLength: 1, maxLength: 255}
    OptionalName: {type: [string, 'null'], maxLength: 255}
    OptionalText: {type: [string, 'null']}
    Strings: {type: array, items: {type: string}}
    Metadata: {type: [object, 'null'], additionalProperties: true, description: The shop's own JSON of up to 16 KiB.}
    Role: {type: string, enum: [admin, backend, support, warehouse, editor, reader, customer]}
    KeyRole: {type: string, enum: [admin, backend, support, warehouse, editor, reader]}
    LockMode: {type: string, enum: [exclusive, shared]}
    Lifetime: {type: integer, minimum: 1, maximum: 86400000, description: Milliseconds; at most 24 hours.}
    EventType:
      type: string
      enum: [order.created, order.updated, order.transitioned, order.flag_dismissed, order.shipment_created, order.shipment_updated, order.shipment_reversed, order.lines_cancelled, order.lines_returned, order.return_reversed, order.noted, order.erased, order.imported, payment.recorded, payment.refunded, payment.pending, payment.pending_ended, payment.reversed, payment.refund_reversed, payment.disputed, payment.dispute_closed, article.created, article.updated, article.deleted, transfer.created, stock.adjusted, database.restored]
    Page:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array}
        next_cursor: {$ref: '#/components/schemas/OptionalText'}
    Problem:
      description: RFC 9457. `type` is also the path of a page that explains it.
      type: object
      additionalProperties: false
      required: [type, title, status, detail, request_id]
      properties:
        type: {$ref: '#/components/schemas/ProblemType'}
        title: {type: string}
        status: {type: integer, minimum: 400, maximum: 599}
        detail: {type: string}
        request_id: {type: string}
        errors: {type: array, items: {$ref: '#/components/schemas/FieldError'}}
        known: {type: array, items: {type: string}, description: "The workflow's transitions, or the statuses that exist."}
        reasons: {type: array, items: {$ref: '#/components/schemas/Blocker'}, description: What stands in the way of an erasure.}
        current_version: {type: integer, minimum: 1}
        current: {anyOf: [{$ref: '#/components/schemas/Order'}, {$ref: '#/components/schemas/Article'}, {$ref: '#/components/schemas/StockLevel'}, {$ref: '#/components/schemas/Lock'}]}
        changed_fields: {type: array, items: {type: string}, description: What changed since the version sent.}
        current_status: {type: string}
        blockers: {type: array, items: {$ref: '#/components/schemas/Blocker'}}
        down: {type: array, items: {type: string}, description: What keeps the node from being ready.}
      allOf:
        - {if: {properties: {type: {enum: [/problems/invalid-request]}}}, then: {required: [errors]}}
        - {if: {properties: {type: {enum: [/problems/unknown-transition]}}}, then: {required: [known]}}
        - {if: {properties: {type: {enum: [/problems/precondition-failed]}}}, then: {required: [changed_fields]}}
        - {if: {required: [changed_fields]}, then: {required: [current_version, current]}}
        - {if: {properties: {type: {enum: [/problems/transition-blocked]}}}, then: {required: [current_status, current_version, blockers]}}
    ProblemType:
      type: string
      enum:
        - /problems/invalid-request
        - /problems/unknown-transition
        - /problems/unauthorized
        - /problems/forbidden
        - /problems/not-found
        - /problems/method-not-allowed
        - /problems/too-large
        - /problems/conflict
        - /problems/transition-blocked
        - /problems/locked
        - /problems/lock-lost
        - /problems/not-editable
        - /problems/not-erasable
        - /problems/duplicate
        - /problems/precondition-failed
        - /problems/insufficient-funds
        - /problems/currency-mismatch
        - /problems/amount-out-of-range
        - /problems/quantity-out-of-range
        - /problems/not-refundable
        - /problems/idempotency-key-reused
        - /problems/rate-limited
        - /problems/internal
        - /problems/unavailable
    FieldError:
      type: object
      additionalProperties: false
      required: [pointer, detail]
      properties:
        pointer: {type: string, description: A JSON Pointer into the body; empty for a header or a query parameter.}
        detail: {type: string}
    Blocker:
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code: {type: string, description: "`wrong_status`, `total_changed`, `payment_due`, `partly_shipped`, `out_of_stock` or a guard's code."}
        message: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Shortage'}, description: What `out_of_stock` lacks.}
    Shortage:
      type: object
      additionalProperties: false
      required: [sku, wanted, available]
      properties:
        sku: {type: string}
        wanted: {type: integer, format: int64}
        available: {type: integer, format: int64}

    Order:
      description: A customer gets it without `attention`, `amount_unrecorded` and any `metadata`. `amount_paid` is gross.
      type: object
      additionalProperties: false
      required: [id, status, version, customer_id, reference, currency, lines, total, amount_paid, amount_refunded, amount_due, refund_due, due_at, created_at, updated_at, transitions, payment_key, amount_pending, amount_cancelled, amount_returned, tax_included, fulfillment, contact]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        status: {type: string}
        version: {type: integer, minimum: 1}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        currency: {$ref: '#/components/schemas/Currency'}
        lines: {type: array, items: {$ref: '#/components/schemas/Line'}}
        total: {$ref: '#/components/schemas/Money'}
        amount_paid: {$ref: '#/components/schemas/Money'}
        amount_refunded: {$ref: '#/components/schemas/Money'}
        amount_due: {$ref: '#/components/schemas/Money'}
        refund_due: {$ref: '#/components/schemas/Money'}
        attention: {type: array, items: {$ref: '#/components/schemas/Flag'}}
        metadata: {type: object, additionalProperties: true}
        due_at: {$ref: '#/components/schemas/OptionalTime'}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
        transitions: {type: array, items: {$ref: '#/components/schemas/OpenTransition'}}
        payment_key: {type: string, pattern: '^[A-Za-z0-9-]+$', description: Names the order to a payment provider. It is no secret.}
        amount_pending: {$ref: '#/components/schemas/Money'}
        amount_unrecorded: {$ref: '#/components/schemas/Money'}
        amount_cancelled: {$ref: '#/components/schemas/Money'}
        amount_returned: {$ref: '#/components/schemas/Money'}
        tax_included: {type: boolean, description: Whether the lines' prices include their `tax`.}
        fulfillment: {type: string, enum: [none, partial, complete]}
        contact: {$ref: '#/components/schemas/Contact'}
    Flag: {type: string, enum: [refund_due, underpaid, paid_early, wrong_currency, disputed, over_refunded, check_refund, payment_mismatch, overdue]}
    LineKind: {type: string, enum: [item, shipping, fee, discount, tax]}
    TaxRate: {type: [string, 'null'], description: 'A percentage, like "7.7".'}
    Contact:
      description: A member that has no value is left out. In a PATCH, null clears one.
      type: [object, 'null']
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/OptionalName'}
        email: {$ref: '#/components/schemas/OptionalName'}
        phone: {$ref: '#/components/schemas/OptionalName'}
        shipping_address: {$ref: '#/components/schemas/Address'}
        billing_address: {$ref: '#/components/schemas/Address'}
    Address:
      description: "`country` is ISO 3166 alpha-2."
      type: [object, 'null']
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/OptionalName'}
        company: {$ref: '#/components/schemas/OptionalName'}
        line1: {$ref: '#/components/schemas/OptionalName'}
        line2: {$ref: '#/components/schemas/OptionalName'}
        city: {$ref: '#/components/schemas/OptionalName'}
        region: {$ref: '#/components/schemas/OptionalName'}
        postal_code: {$ref: '#/components/schemas/OptionalName'}
        country: {$ref: '#/components/schemas/OptionalName'}
        phone: {$ref: '#/components/schemas/OptionalName'}
    Line:
      type: object
      additionalProperties: false
      required: [sku, name, quantity, unit_price, id, kind, discount, tax, tax_rate, amount, shipped, cancelled, returned]
      properties:
        sku: {$ref: '#/components/schemas/OptionalName'}
        name: {$ref: '#/components/schemas/Name'}
        quantity: {type: integer, minimum: 1}
        unit_price: {$ref: '#/components/schemas/SignedMoney'}
        id: {$ref: '#/components/schemas/ID'}
        kind: {$ref: '#/components/schemas/LineKind'}
        discount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/SignedMoney'}
        tax_rate: {$ref: '#/components/schemas/TaxRate'}
        amount: {$ref: '#/components/schemas/SignedMoney'}
        shipped: {type: integer, format: int64, minimum: 0}
        cancelled: {type: integer, format: int64, minimum: 0}
        returned: {type: integer, format: int64, minimum: 0}
        metadata: {type: object, additionalProperties: true}
    OpenTransition:
      description: A transition that leaves the order's status and that the caller's role may apply.
      type: object
      additionalProperties: false
      required: [name, to, blockers]
      properties:
        name: {type: string}
        to: {type: string}
        blockers: {type: array, items: {$ref: '#/components/schemas/Blocker'}}
    NewLine:
      description: "`kind` is `discount` by default if the price is negative, and else `item`. In a PATCH, `id` keeps a line's identity. `amount`, `shipped`, `cancelled` and `returned` are ignored."
      type: object
      additionalProperties: false
      required: [name, quantity, unit_price]
      properties:
        sku: {$ref: '#/components/schemas/OptionalName'}
        name: {$ref: '#/components/schemas/Name'}
        quantity: {type: integer, minimum: 1}
        unit_price: {$ref: '#/components/schemas/SignedMoney'}
        id: {$ref: '#/components/schemas/ID'}
        kind: {$ref: '#/components/schemas/LineKind'}
        discount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/SignedMoney'}
        tax_rate: {$ref: '#/components/schemas/TaxRate'}
        amount: {$ref: '#/components/schemas/SignedMoney'}
        shipped: {type: integer, format: int64, minimum: 0}
        cancelled: {type: integer, format: int64, minimum: 0}
        returned: {type: integer, format: int64, minimum: 0}
        metadata: {$ref: '#/components/schemas/Metadata'}
    NewOrder:
      description: "`reference` is the shop's own, and unique."
      type: object
      additionalProperties: false
      required: [currency]
      properties:
        currency: {$ref: '#/components/schemas/AnyCaseCurrency'}
        lines: {type: [array, 'null'], maxItems: 1000, items: {$ref: '#/components/schemas/NewLine'}}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        tax_included: {type: boolean, default: true}
        contact: {$ref: '#/components/schemas/Contact'}
    OrderChange:
      description: An absent member is unchanged, and null clears one. `metadata` and `contact` merge as RFC 7396.
      type: object
      additionalProperties: false
      properties:
        version: {type: integer}
        lines: {type: [array, 'null'], maxItems: 1000, items: {$ref: '#/components/schemas/NewLine'}}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        due_at: {$ref: '#/components/schemas/OptionalTime'}
        tax_included: {type: boolean}
        contact: {$ref: '#/components/schemas/Contact'}
    Application:
      description: "`reason` and `metadata` go into the history. With `wallet_id`, a settling transition takes `amount_due` from that wallet."
      type: object
      additionalProperties: false
      properties:
        version: {type: integer}
        expected_total: {$ref: '#/components/schemas/Money'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        wallet_id: {$ref: '#/components/schemas/ID'}
    Workflow:
      type: object
      additionalProperties: false
      required: [initial, states, transitions]
      properties:
        initial: {type: string}
        states: {type: array, items: {$ref: '#/components/schemas/State'}}
        transitions: {type: array, items: {$ref: '#/components/schemas/Transition'}}
    State:
      type: object
      additionalProperties: false
      required: [name, editable, timeout]
      properties:
        name: {type: string}
        editable: {type: boolean}
        retired: {type: boolean}
        timeout: {anyOf: [{$ref: '#/components/schemas/Timeout'}, {type: 'null'}]}
    Timeout:
      type: object
      additionalProperties: false
      required: [after_ms, apply]
      properties:
        after_ms: {type: integer, minimum: 0}
        apply: {type: string}
        when: {type: string}
    Transition:
      type: object
      additionalProperties: false
      required: [name, from, to, roles, effect, guards]
      properties:
        name: {type: string}
        from: {$ref: '#/components/schemas/Strings'}
        to: {type: string}
        roles: {type: array, items: {$ref: '#/components/schemas/Role'}}
        effect: {type: [string, 'null'], enum: [settle, void, ship, null]}
        guards: {type: array, items: {$ref: '#/components/schemas/Guard'}}
    Guard:
      type: object
      additionalProperties: false
      required: [code, require, message]
      properties:
        code: {type: string}
        require: {type: string}
        message: {type: string}

    Payment:
      description: An unmatched payment has no `order_id`. A wallet payment has the provider `wallet` and no `external_id`.
      type: object
      additionalProperties: false
      required: [id, order_id, provider, external_id, wallet_id, amount, currency, refunded, created_at, occurred_at, reversed_at, claimed_order, dispute, mismatch]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        order_id: {$ref: '#/components/schemas/OptionalID'}
        provider: {$ref: '#/components/schemas/Name'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        wallet_id: {$ref: '#/components/schemas/OptionalID'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
        refunded: {$ref: '#/components/schemas/Money'}
        created_at: {$ref: '#/components/schemas/Time'}
        occurred_at: {$ref: '#/components/schemas/Time'}
        reversed_at: {type: [string, 'null'], format: date-time}
        claimed_order: {type: [string, 'null'], description: "What Stripe's metadata said, if that named no order."}
        dispute: {type: [string, 'null'], enum: [open, won, lost, null], description: "The gravest state of its disputes at Stripe."}
        mismatch: {type: [string, 'null'], description: "What Stripe said that disagrees with this payment, in words."}
    NewPayment: {oneOf: [{$ref: '#/components/schemas/ProviderPayment'}, {$ref: '#/components/schemas/WalletPayment'}]}
    ProviderPayment:
      type: object
      additionalProperties: false
      required: [provider, external_id, amount, currency]
      properties:
        provider: {$ref: '#/components/schemas/Name'}
        external_id: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/AnyCaseCurrency'}
        occurred_at: {type: string, format: date-time, description: When the money moved. By default it is now.}
    WalletPayment:
      type: object
      additionalProperties: false
      required: [wallet_id, amount]
      properties:
        wallet_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/Amount'}
    Refund:
      type: object
      additionalProperties: false
      required: [id, payment_id, amount, external_id, reason, created_at, kind, wallet_id, order_id, provider, currency, occurred_at, reversed_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        payment_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/Amount'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        created_at: {$ref: '#/components/schemas/Time'}
        kind: {$ref: '#/components/schemas/RefundKind'}
        wallet_id: {$ref: '#/components/schemas/OptionalID'}
        order_id: {$ref: '#/components/schemas/OptionalID'}
        provider: {$ref: '#/components/schemas/Name'}
        currency: {$ref: '#/components/schemas/Currency'}
        occurred_at: {$ref: '#/components/schemas/Time'}
        reversed_at: {type: [string, 'null'], format: date-time}
    NewRefund:
      type: object
      additionalProperties: false
      required: [amount]
      properties:
        amount: {$ref: '#/components/schemas/Amount'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        kind: {$ref: '#/components/schemas/RefundKind'}
        wallet_id: {$ref: '#/components/schemas/ID'}
        occurred_at: {type: string, format: date-time, description: When the money moved. By default it is now.}
    RefundKind: {type: string, enum: [refund, store_credit, chargeback], description: "`refund` unless given. `store_credit` needs a `wallet_id`."}
    MoneyCorrection:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 2000}
    NewDismissal:
      description: Any flag but `refund_due` can be dismissed.
      type: object
      additionalProperties: false
      required: [flag, reason]
      properties:
        flag: {$ref: '#/components/schemas/Flag'}
        reason: {type: string, minLength: 1, maxLength: 2000}
    PendingPayment:
      description: Money that is authorised or on its way. Its `provider` is in lower case.
      type: object
      additionalProperties: false
      required: [id, order_id, provider, external_id, amount, currency, expires_at, created_at, ended_at, outcome]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        order_id: {$ref: '#/components/schemas/ID'}
        provider: {$ref: '#/components/schemas/Name'}
        external_id: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
        expires_at: {$ref: '#/components/schemas/Time'}
        created_at: {$ref: '#/components/schemas/Time'}
        ended_at: {type: [string, 'null'], format: date-time}
        outcome: {$ref: '#/components/schemas/PendingOutcome'}
    PendingOutcome: {type: [string, 'null'], enum: [paid, failed, expired, removed, replaced, null], description: Why a pending payment ended.}
    NewPendingPayment:
      type: object
      additionalProperties: false
      required: [provider, external_id, amount, currency]
      properties:
        provider: {$ref: '#/components/schemas/Name'}
        external_id: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/AnyCaseCurrency'}
        expires_at: {type: string, format: date-time, description: By default in 21 days.}
    StripeEvent:
      description: Stripe's own event, with the snapshot payload. `metadata.orderd_order_id` holds the order's `payment_key`.
      type: object
      required: [type, data]
      properties:
        type: {type: string}
        data: {type: object, additionalProperties: true}
    StripeReceipt:
      type: object
      additionalProperties: false
      required: [result]
      properties:
        result: {type: string, enum: [recorded, ignored], description: A repeat is `recorded` too.}
        reason: {type: string, description: Why the event was ignored.}

    Wallet:
      type: object
      additionalProperties: false
      required: [id, customer_id, currency, balance]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        customer_id: {$ref: '#/components/schemas/Name'}
        currency: {$ref: '#/components/schemas/Currency'}
        balance: {$ref: '#/components/schemas/Money'}
    NewWallet:
      type: object
      additionalProperties: false
      required: [customer_id, currency]
      properties:
        customer_id: {$ref: '#/components/schemas/Name'}
        currency: {$ref: '#/components/schemas/AnyCaseCurrency'}
    Entry:
      type: object
      additionalProperties: false
      required: [id, wallet_id, transfer_id, amount, balance_after, created_at, currency]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        wallet_id: {$ref: '#/components/schemas/ID'}
        transfer_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/SignedMoney'}
        balance_after: {$ref: '#/components/schemas/Money'}
        created_at: {$ref: '#/components/schemas/Time'}
        currency: {$ref: '#/components/schemas/Currency'}
    Transfer:
      description: A null `source` or `destination` is the outside.
      type: object
      additionalProperties: false
      required: [id, source, destination, amount, currency, external_id, memo, order_id, reversal_of, executed_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        source: {$ref: '#/components/schemas/OptionalID'}
        destination: {$ref: '#/components/schemas/OptionalID'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        memo: {$ref: '#/components/schemas/OptionalText'}
        order_id: {$ref: '#/components/schemas/OptionalID'}
        reversal_of: {$ref: '#/components/schemas/OptionalID'}
        executed_at: {$ref: '#/components/schemas/Time'}
    NewTransfer:
      type: object
      additionalProperties: false
      required: [source, destination, amount, currency]
      properties:
        source: {$ref: '#/components/schemas/ID'}
        destination: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/AnyCaseCurrency'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        memo: {$ref: '#/components/schemas/OptionalText'}
    Adjustment:
      type: object
      additionalProperties: false
      required: [amount]
      properties:
        amount: {$ref: '#/components/schemas/Amount'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        memo: {$ref: '#/components/schemas/OptionalText'}
    Reversal:
      type: object
      additionalProperties: false
      properties:
        external_id: {$ref: '#/components/schemas/OptionalName'}
        memo: {$ref: '#/components/schemas/OptionalText'}

    PaymentRecord:
      description: The data of `payment.recorded`.
      type: object
      additionalProperties: false
      required: [payment_id, provider, amount, currency]
      properties:
        payment_id: {$ref: '#/components/schemas/ID'}
        provider: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
    RefundRecord:
      description: The data of `payment.refunded` and `payment.refund_reversed`. The latter has the reason of the reversal.
      type: object
      additionalProperties: false
      required: [payment_id, refund_id, amount, currency, reason]
      properties:
        payment_id: {$ref: '#/components/schemas/ID'}
        refund_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        kind: {$ref: '#/components/schemas/RefundKind'}
    PaymentReversalRecord:
      description: The data of `payment.reversed`. `refunded` is the sum of the refunds that went with it.
      type: object
      additionalProperties: false
      required: [payment_id, provider, amount, refunded, currency, reason]
      properties:
        payment_id: {$ref: '#/components/schemas/ID'}
        provider: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        refunded: {$ref: '#/components/schemas/Money'}
        currency: {$ref: '#/components/schemas/Currency'}
        reason: {$ref: '#/components/schemas/OptionalText'}
    PendingRecord:
      description: The data of `payment.pending` and `payment.pending_ended`.
      type: object
      additionalProperties: false
      required: [pending_id, provider, amount, currency, expires_at, outcome]
      properties:
        pending_id: {$ref: '#/components/schemas/ID'}
        provider: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
        expires_at: {$ref: '#/components/schemas/Time'}
        outcome: {$ref: '#/components/schemas/PendingOutcome'}
    DisputeRecord:
      description: The data of `payment.disputed` and `payment.dispute_closed`.
      type: object
      additionalProperties: false
      required: [payment_id, dispute_id, amount, currency, status]
      properties:
        payment_id: {$ref: '#/components/schemas/ID'}
        dispute_id: {$ref: '#/components/schemas/Name'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
        status: {type: string, enum: [open, won, lost]}
    DismissalRecord:
      description: The data of `order.flag_dismissed`.
      type: object
      additionalProperties: false
      required: [flag, reason]
      properties:
        flag: {$ref: '#/components/schemas/Flag'}
        reason: {$ref: '#/components/schemas/OptionalText'}
    TransferRecord:
      description: The data of `transfer.created`.
      type: object
      additionalProperties: false
      required: [source, destination, amount, currency]
      properties:
        source: {$ref: '#/components/schemas/OptionalID'}
        destination: {$ref: '#/components/schemas/OptionalID'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
    MoneyEventData:
      anyOf:
        - {$ref: '#/components/schemas/PaymentRecord'}
        - {$ref: '#/components/schemas/RefundRecord'}
        - {$ref: '#/components/schemas/TransferRecord'}
        - {$ref: '#/components/schemas/PaymentReversalRecord'}
        - {$ref: '#/components/schemas/PendingRecord'}
        - {$ref: '#/components/schemas/DisputeRecord'}
        - {$ref: '#/components/schemas/DismissalRecord'}
    LineUnits:
      description: Some units of the order's line with this `id`.
      type: object
      additionalProperties: false
      required: [id, quantity]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        quantity: {type: integer, format: int64, minimum: 1}
    CancelledUnits:
      type: object
      additionalProperties: false
      required: [id, quantity, amount, tax]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        quantity: {type: integer, format: int64, minimum: 1}
        amount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/Money'}
    ReturnedUnits:
      type: object
      additionalProperties: false
      required: [id, quantity, amount, tax, restock]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        quantity: {type: integer, format: int64, minimum: 1}
        amount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/Money'}
        restock: {type: boolean, description: Whether the units go back into stock.}
    NewReturnedUnits:
      type: object
      additionalProperties: false
      required: [id, quantity]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        quantity: {type: integer, format: int64, minimum: 1}
        restock: {type: boolean, description: Whether the units go back into stock.}
    Shipment:
      type: object
      additionalProperties: false
      required: [id, order_id, external_id, lines, carrier, tracking, tracking_url, location, created_at, reversed_at]
      properties:
        id: {type: integer, format: int64, minimum: 0, description: It is 0 in a dry run.}
        order_id: {$ref: '#/components/schemas/ID'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        lines: {type: array, items: {$ref: '#/components/schemas/LineUnits'}}
        carrier: {$ref: '#/components/schemas/OptionalName'}
        tracking: {$ref: '#/components/schemas/OptionalName'}
        tracking_url: {type: [string, 'null'], maxLength: 2000, description: An http or https URL.}
        location: {type: [string, 'null'], maxLength: 255, description: Where the parcel left from.}
        created_at: {$ref: '#/components/schemas/Time'}
        reversed_at: {$ref: '#/components/schemas/OptionalTime'}
        reversal_reason: {$ref: '#/components/schemas/OptionalText'}
    Cancellation:
      description: Its `amount` includes its `tax`.
      type: object
      additionalProperties: false
      required: [id, order_id, external_id, lines, amount, tax, currency, created_at]
      properties:
        id: {type: integer, format: int64, minimum: 0, description: It is 0 in a dry run.}
        order_id: {$ref: '#/components/schemas/ID'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        lines: {type: array, items: {$ref: '#/components/schemas/CancelledUnits'}}
        amount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/Money'}
        currency: {$ref: '#/components/schemas/Currency'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        created_at: {$ref: '#/components/schemas/Time'}
    Return:
      description: Its `amount` includes its `tax`.
      type: object
      additionalProperties: false
      required: [id, order_id, external_id, lines, amount, tax, currency, created_at, reversed_at]
      properties:
        id: {type: integer, format: int64, minimum: 0, description: It is 0 in a dry run.}
        order_id: {$ref: '#/components/schemas/ID'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        lines: {type: array, items: {$ref: '#/components/schemas/ReturnedUnits'}}
        amount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/Money'}
        currency: {$ref: '#/components/schemas/Currency'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        created_at: {$ref: '#/components/schemas/Time'}
        reversed_at: {$ref: '#/components/schemas/OptionalTime'}
        reversal_reason: {$ref: '#/components/schemas/OptionalText'}
    NewShipment:
      type: object
      additionalProperties: false
      properties:
        lines: {type: array, minItems: 1, maxItems: 1000, items: {$ref: '#/components/schemas/LineUnits'}}
        carrier: {$ref: '#/components/schemas/OptionalName'}
        tracking: {$ref: '#/components/schemas/OptionalName'}
        tracking_url: {type: [string, 'null'], maxLength: 2000, description: An http or https URL.}
        location: {type: [string, 'null'], maxLength: 255, description: Where the parcel left from.}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        version: {type: integer, format: int64, description: The order's version that the caller read.}
        dry_run: {type: boolean, description: "Answers 200 with the record as it would be, and stores nothing."}
    NewCancellation:
      type: object
      additionalProperties: false
      required: [lines]
      properties:
        lines: {type: array, minItems: 1, maxItems: 1000, items: {$ref: '#/components/schemas/LineUnits'}}
        reason: {$ref: '#/components/schemas/OptionalText'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        version: {type: integer, format: int64, description: The order's version that the caller read.}
        dry_run: {type: boolean, description: "Answers 200 with the record as it would be, and stores nothing."}
    NewReturn:
      description: An `amount` gives back less than the units are worth.
      type: object
      additionalProperties: false
      required: [lines]
      properties:
        lines: {type: array, minItems: 1, maxItems: 1000, items: {$ref: '#/components/schemas/NewReturnedUnits'}}
        amount: {$ref: '#/components/schemas/Money'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        version: {type: integer, format: int64, description: The order's version that the caller read.}
        dry_run: {type: boolean, description: "Answers 200 with the record as it would be, and stores nothing."}
    ShipmentChange:
      type: object
      additionalProperties: false
      properties:
        carrier: {$ref: '#/components/schemas/OptionalName'}
        tracking: {$ref: '#/components/schemas/OptionalName'}
        tracking_url: {type: [string, 'null'], maxLength: 2000, description: An http or https URL.}
        location: {type: [string, 'null'], maxLength: 255, description: Where the parcel left from.}
        version: {type: integer, format: int64, description: The order's version that the caller read.}
    RecordReversal:
      type: object
      additionalProperties: false
      properties:
        reason: {$ref: '#/components/schemas/OptionalText'}
        version: {type: integer, format: int64, description: The order's version that the caller read.}
    FulfillmentEventData:
      anyOf:
        - {$ref: '#/components/schemas/ShipmentEventData'}
        - {$ref: '#/components/schemas/CancellationEventData'}
        - {$ref: '#/components/schemas/ReturnEventData'}
    ShipmentEventData:
      description: The data of `order.shipment_created`, `order.shipment_updated` and `order.shipment_reversed`. Only a reversal has a reason.
      type: object
      additionalProperties: false
      required: [shipment_id, external_id, lines, carrier, tracking, tracking_url, location, reason]
      properties:
        shipment_id: {$ref: '#/components/schemas/ID'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        lines: {type: array, items: {$ref: '#/components/schemas/LineUnits'}}
        carrier: {$ref: '#/components/schemas/OptionalName'}
        tracking: {$ref: '#/components/schemas/OptionalName'}
        tracking_url: {type: [string, 'null'], maxLength: 2000, description: An http or https URL.}
        location: {type: [string, 'null'], maxLength: 255, description: Where the parcel left from.}
        reason: {$ref: '#/components/schemas/OptionalText'}
    CancellationEventData:
      description: The data of `order.lines_cancelled`.
      type: object
      additionalProperties: false
      required: [cancellation_id, external_id, lines, amount, tax, currency, reason]
      properties:
        cancellation_id: {$ref: '#/components/schemas/ID'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        lines: {type: array, items: {$ref: '#/components/schemas/CancelledUnits'}}
        amount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/Money'}
        currency: {$ref: '#/components/schemas/Currency'}
        reason: {$ref: '#/components/schemas/OptionalText'}
    ReturnEventData:
      description: The data of `order.lines_returned`, and of `order.return_reversed` with the reversal's reason.
      type: object
      additionalProperties: false
      required: [return_id, external_id, lines, amount, tax, currency, reason]
      properties:
        return_id: {$ref: '#/components/schemas/ID'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        lines: {type: array, items: {$ref: '#/components/schemas/ReturnedUnits'}}
        amount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/Money'}
        currency: {$ref: '#/components/schemas/Currency'}
        reason: {$ref: '#/components/schemas/OptionalText'}
    StockLevel:
      type: object
      additionalProperties: false
      required: [sku, on_hand, reserved, available, version]
      properties:
        sku: {type: string}
        on_hand: {type: integer, format: int64, description: Below 0 if more has shipped than was counted.}
        reserved: {type: integer, format: int64, minimum: 0}
        available: {type: integer, format: int64, description: "`on_hand` less `reserved`. Below 0 after a count that found too few."}
        version: {type: integer, minimum: 1}
    NewStockAdjustment:
      type: object
      additionalProperties: false
      required: [items]
      properties:
        items: {type: array, minItems: 1, maxItems: 1000, items: {$ref: '#/components/schemas/NewStockAdjustmentItem'}}
        reason: {type: string, maxLength: 2000}
        external_id: {type: string, maxLength: 255}
    NewStockAdjustmentItem:
      description: Give either `count` or `delta`. White space around `sku` is ignored.
      type: object
      additionalProperties: false
      required: [sku]
      properties:
        sku: {type: string, maxLength: 255}
        count: {type: integer, format: int64, minimum: 0, description: The new `on_hand`.}
        delta: {type: integer, format: int64, description: What to add to `on_hand`.}
        expected: {type: integer, format: int64, description: The `on_hand` that you last saw. It is 0 for a SKU that is not tracked.}
    StockAdjustment:
      type: object
      additionalProperties: false
      required: [id, items, reason, external_id, actor, created_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        items: {type: array, items: {$ref: '#/components/schemas/StockAdjustmentItem'}}
        reason: {$ref: '#/components/schemas/OptionalText'}
        external_id: {$ref: '#/components/schemas/OptionalText'}
        actor: {type: string}
        created_at: {$ref: '#/components/schemas/Time'}
    StockAdjustmentItem:
      description: What an adjustment did to a SKU, and the SKU just after it.
      type: object
      additionalProperties: false
      required: [sku, on_hand, reserved, available, version, count, delta, tracked]
      properties:
        sku: {type: string}
        on_hand: {type: integer, format: int64}
        reserved: {type: integer, format: int64, minimum: 0}
        available: {type: integer, format: int64}
        version: {type: integer, minimum: 1}
        count: {type: [integer, 'null'], format: int64}
        delta: {type: integer, format: int64, description: "The change to `on_hand`, also for a count."}
        tracked: {type: boolean, description: False if the adjustment ended the tracking.}
    StockMovement:
      type: object
      additionalProperties: false
      required: [id, sku, kind, delta, on_hand, adjustment_id, order_id, actor, reason, created_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        sku: {type: string}
        kind: {type: string, enum: [count, delta, tracking_ended, shipment, shipment_reversal, restock, restock_reversal]}
        delta: {type: integer, format: int64}
        on_hand: {type: integer, format: int64, description: What was on hand after it.}
        adjustment_id: {$ref: '#/components/schemas/OptionalID'}
        order_id: {$ref: '#/components/schemas/OptionalID'}
        actor: {type: string}
        reason: {$ref: '#/components/schemas/OptionalText'}
        created_at: {$ref: '#/components/schemas/Time'}
    StockReservation:
      type: object
      additionalProperties: false
      required: [order_id, sku, quantity]
      properties:
        order_id: {$ref: '#/components/schemas/ID'}
        sku: {type: string}
        quantity: {type: integer, format: int64, minimum: 1}
    StockEventData:
      description: The data of `stock.adjusted`.
      type: object
      additionalProperties: false
      required: [items, reason, external_id]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/StockAdjustmentItem'}}
        reason: {$ref: '#/components/schemas/OptionalText'}
        external_id: {$ref: '#/components/schemas/OptionalText'}
    NewNote:
      type: object
      required: [text]
      properties:
        text: {type: string, minLength: 1, maxLength: 2000}
        version: {type: integer, format: int64, description: "If given, the order must still have this version."}
    Note:
      type: object
      additionalProperties: false
      required: [order_id, version, text, actor, created_at]
      properties:
        order_id: {$ref: '#/components/schemas/ID'}
        version: {type: integer, format: int64, minimum: 1, description: The order's version with this note.}
        text: {$ref: '#/components/schemas/OptionalText'}
        actor: {type: string}
        created_at: {$ref: '#/components/schemas/Time'}
    SupportEventData:
      description: The data of `order.noted`.
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: {$ref: '#/components/schemas/OptionalText'}
    OrderLine:
      description: A line, after some members of its order. `id` is the line's id within the order.
      type: object
      additionalProperties: false
      required: [order_id, reference, status, created_at, country, currency, sku, name, quantity, unit_price, id, kind, discount, tax, tax_rate, amount, shipped, cancelled, returned, tax_included]
      properties:
        order_id: {$ref: '#/components/schemas/ID'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        status: {type: string}
        created_at: {$ref: '#/components/schemas/Time'}
        country: {type: [string, 'null'], description: "Of the shipping address, or else of the billing address."}
        currency: {$ref: '#/components/schemas/Currency'}
        sku: {$ref: '#/components/schemas/OptionalName'}
        name: {$ref: '#/components/schemas/Name'}
        quantity: {type: integer, minimum: 1}
        unit_price: {$ref: '#/components/schemas/SignedMoney'}
        id: {$ref: '#/components/schemas/ID'}
        kind: {$ref: '#/components/schemas/LineKind'}
        discount: {$ref: '#/components/schemas/Money'}
        tax: {$ref: '#/components/schemas/SignedMoney'}
        tax_rate: {$ref: '#/components/schemas/TaxRate'}
        amount: {$ref: '#/components/schemas/SignedMoney'}
        shipped: {type: integer, format: int64, minimum: 0}
        cancelled: {type: integer, format: int64, minimum: 0}
        returned: {type: integer, format: int64, minimum: 0}
        metadata: {type: object, additionalProperties: true, description: Not shown to customers.}
        tax_included: {type: boolean, description: Whether `unit_price` includes the tax.}
    ReportRow:
      description: Each reversal counts as -1 and takes its amount away, so every number can be negative.
      type: object
      additionalProperties: false
      required: [day, currency, provider, payments, amount_paid, refunds, amount_refunded]
      properties:
        day: {type: string, format: date}
        currency: {$ref: '#/components/schemas/Currency'}
        provider: {type: string}
        payments: {type: integer, format: int64}
        amount_paid: {type: integer, format: int64}
        refunds: {type: integer, format: int64}
        amount_refunded: {type: integer, format: int64}
    ImportEventData:
      description: The data of `order.imported`, which is the first event of an order that `orderd import orders` stored.
      type: object
      additionalProperties: false
      required: [status, currency, total, amount_paid, amount_refunded]
      properties:
        status: {type: string}
        currency: {$ref: '#/components/schemas/Currency'}
        total: {type: integer, format: int64, minimum: 0}
        amount_paid: {type: integer, format: int64, minimum: 0}
        amount_refunded: {type: integer, format: int64, minimum: 0}
    NewErasure:
      description: One of the two.
      type: object
      additionalProperties: false
      properties:
        customer_id: {$ref: '#/components/schemas/Name'}
        order_id: {$ref: '#/components/schemas/ID'}
    Erasure:
      type: object
      additionalProperties: false
      required: [id, alias, orders, wallets, tokens, actor, created_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        alias: {type: string, description: What has taken the place of the customer's id., example: 'erased:1'}
        orders: {type: integer, minimum: 0}
        wallets: {type: integer, minimum: 0}
        tokens: {type: integer, minimum: 0}
        actor: {type: string}
        created_at: {$ref: '#/components/schemas/Time'}
    ErasureEventData: {type: object, maxProperties: 0, description: The data of `order.erased`.}
    CommonProblem:
      description: The problems that are not particular to one operation. Each operation names its others in `x-problems`.
      type: string
      enum: [invalid-request, unauthorized, forbidden, too-large, rate-limited, internal, unavailable]
    Webhook:
      type: object
      additionalProperties: false
      required: [id, url, types, created_at, down, down_since, paused_until]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        url: {type: string, description: A password in it is shown as `xxxxx`.}
        types: {type: [array, 'null'], items: {$ref: '#/components/schemas/EventType'}, description: "Without any, the webhook gets every type but `order.imported`."}
        created_at: {$ref: '#/components/schemas/Time'}
        down: {type: boolean, description: "Whether the receiver counts as down, and so gets only single requests."}
        down_since: {$ref: '#/components/schemas/OptionalTime'}
        paused_until: {$ref: '#/components/schemas/OptionalTime', description: "Nothing is sent before this time, as the receiver's `Retry-After` asked."}
        secret: {type: string, description: Only at creation.}
    NewWebhook:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string}
        types: {type: [array, 'null'], items: {$ref: '#/components/schemas/EventType'}, description: "Without any, the webhook gets every type but `order.imported`."}
    Delivery:
      type: object
      additionalProperties: false
      required: [id, webhook_id, position, type, status, attempts, last_status, last_error, next_attempt_at, created_at, subject]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        webhook_id: {$ref: '#/components/schemas/ID'}
        position: {type: integer, minimum: 1}
        type: {$ref: '#/components/schemas/EventType'}
        status: {type: string, enum: [pending, delivered, failed]}
        attempts: {type: integer, minimum: 0}
        last_status: {type: [integer, 'null']}
        last_error: {$ref: '#/components/schemas/OptionalText'}
        next_attempt_at: {$ref: '#/components/schemas/OptionalTime'}
        created_at: {$ref: '#/components/schemas/Time'}
        subject: {type: string, description: "What the event is about, such as `order:7`."}
    Retried:
      type: object
      additionalProperties: false
      required: [retried]
      properties:
        retried: {type: integer, minimum: 0, description: How many deliveries were failed or pending.}

    Lock:
      type: object
      additionalProperties: false
      required: [name, holders]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        holders: {type: array, items: {$ref: '#/components/schemas/Holder'}}
    Holder:
      type: object
      additionalProperties: false
      required: [actor, mode, fence, expires_at]
      properties:
        actor: {type: string}
        mode: {$ref: '#/components/schemas/LockMode'}
        fence: {type: integer, minimum: 1}
        expires_at: {$ref: '#/components/schemas/Time'}
    Grant:
      type: object
      additionalProperties: false
      required: [name, token, fence, expires_at]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        token: {type: string}
        fence: {type: integer, minimum: 1, description: Rises with every grant of the name.}
        expires_at: {$ref: '#/components/schemas/Time'}
    LockRequest:
      description: The lifetime counts from the grant. The default mode is `exclusive`.
      type: object
      additionalProperties: false
      required: [ttl_ms]
      properties:
        ttl_ms: {$ref: '#/components/schemas/Lifetime'}
        wait_ms: {type: integer, minimum: 0, maximum: 30000, default: 0}
        mode: {$ref: '#/components/schemas/LockMode'}
    LockRefresh:
      type: object
      additionalProperties: false
      required: [ttl_ms]
      properties:
        ttl_ms: {$ref: '#/components/schemas/Lifetime'}
    Key:
      type: object
      additionalProperties: false
      required: [id, name, role, limit, created_at, prefix, last_used_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        name: {$ref: '#/components/schemas/Name'}
        role: {$ref: '#/components/schemas/KeyRole'}
        limit: {$ref: '#/components/schemas/OptionalName'}
        created_at: {$ref: '#/components/schemas/Time'}
        prefix: {$ref: '#/components/schemas/OptionalText', description: "The key's first 8 characters; null if orderd 0.1 made the key."}
        last_used_at: {$ref: '#/components/schemas/OptionalTime', description: "When the key, or a token that it made, was last used, to the minute."}
        key: {type: string, description: Only at creation.}
    NewKey:
      description: "`limit` names a rate limit, such as `free`, `pro` or `enterprise`."
      type: object
      additionalProperties: false
      required: [name, role]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        role: {$ref: '#/components/schemas/KeyRole'}
        limit: {$ref: '#/components/schemas/OptionalName'}
    Token:
      type: object
      additionalProperties: false
      required: [token, expires_at]
      properties:
        token: {type: string}
        expires_at: {$ref: '#/components/schemas/Time'}
    NewToken:
      description: The default lifetime is one hour.
      type: object
      additionalProperties: false
      required: [customer_id]
      properties:
        customer_id: {$ref: '#/components/schemas/Name'}
        ttl_ms: {$ref: '#/components/schemas/Lifetime'}
    Caller:
      type: object
      additionalProperties: false
      required: [actor, role, customer_id, stripe_route]
      properties:
        actor: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        stripe_route: {type: boolean, description: "Whether the server takes Stripe's events. If it does, refund a Stripe payment at Stripe."}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
    DatabaseEventData:
      description: The data of `database.restored`. The events between `last_position` and this one's position are lost, with their changes.
      type: object
      additionalProperties: false
      required: [last_position, last_event_at, skipped_ids]
      properties:
        last_position: {type: integer, minimum: 0, description: "The position of the last event that the backup holds, or 0."}
        last_event_at: {type: [string, 'null'], format: date-time, description: The time of that event.}
        skipped_ids: {type: integer, minimum: 1, description: How many ids of each kind were left out.}
    Article:
      type: object
      additionalProperties: false
      required: [id, title, body, version, owner, updated_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        title: {type: string, minLength: 1, maxLength: 500}
        body: {type: string}
        version: {type: integer, minimum: 1}
        owner: {type: string}
        updated_at: {$ref: '#/components/schemas/Time'}
    NewArticle:
      description: Unknown members are ignored.
      type: object
      required: [title]
      properties:
        title: {type: string, minLength: 1, maxLength: 500}
        body: {type: string}
    ArticleChange:
      description: An absent member is unchanged. Unknown members are ignored.
      type: object
      properties:
        version: {type: integer}
        title: {type: string, minLength: 1, maxLength: 500}
        body: {$ref: '#/components/schemas/OptionalText'}

    Feed:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Event'}}
    Event:
      description: A customer gets it without `actor`, `request_id` and `data`.
      type: object
      additionalProperties: false
      required: [position, type, subject, version, at]
      properties:
        position: {type: integer, minimum: 1}
        type: {$ref: '#/components/schemas/EventType'}
        subject: {type: string, pattern: '^(order|article|transfer|payment|adjustment|restore):[0-9]+$'}
        version: {type: integer, minimum: 1}
        actor: {type: string}
        request_id: {$ref: '#/components/schemas/OptionalText'}
        at: {$ref: '#/components/schemas/Time'}
        data: {$ref: '#/components/schemas/EventData'}
    EventData:
      anyOf:
        - {$ref: '#/components/schemas/OrderCreation'}
        - {$ref: '#/components/schemas/FieldChange'}
        - {$ref: '#/components/schemas/OrderTransition'}
        - {$ref: '#/components/schemas/MoneyEventData'}
        - {$ref: '#/components/schemas/FulfillmentEventData'}
        - {$ref: '#/components/schemas/StockEventData'}
        - {$ref: '#/components/schemas/SupportEventData'}
        - {$ref: '#/components/schemas/ImportEventData'}
        - {$ref: '#/components/schemas/ErasureEventData'}
        - {$ref: '#/components/schemas/DatabaseEventData'}
        - {type: object, maxProperties: 0, description: The data of `article.deleted`.}
    OrderCreation:
      description: The data of `order.created`.
      type: object
      additionalProperties: false
      required: [status, currency, total]
      properties:
        status: {type: string}
        currency: {$ref: '#/components/schemas/Currency'}
        total: {$ref: '#/components/schemas/Money'}
    FieldChange:
      description: The data of `order.updated`, `article.created` and `article.updated`. An article's holds the new values.
      type: object
      additionalProperties: false
      required: [changed_fields]
      properties:
        changed_fields: {$ref: '#/components/schemas/Strings'}
        title: {type: string}
        body: {type: string}
        before: {type: object, additionalProperties: true, description: "Of an order, the old values. Of its lines, only those that changed."}
        after: {type: object, additionalProperties: true}
    OrderTransition:
      description: The data of `order.transitioned`.
      type: object
      additionalProperties: false
      required: [transition, from, to, reason, metadata]
      properties:
        transition: {type: string}
        from: {type: string}
        to: {type: string}
        effect: {type: [string, 'null'], enum: [settle, void, ship, null], description: Events that orderd 0.1 wrote do not have it.}
        reason: {$ref: '#/components/schemas/OptionalText'}
        metadata: {$ref: '#/components/schemas/Metadata'}
    Consumption:
      type: object
      additionalProperties: false
      required: [key]
      properties:
        key: {$ref: '#/components/schemas/Name'}
        tokens: {type: integer, minimum: 0, default: 1}
    Allowance:
      type: object
      additionalProperties: false
      required: [limit, remaining]
      properties:
        limit: {type: integer, minimum: 0}
        remaining: {type: integer, minimum: 0}
    Reservation:
      type: object
      additionalProperties: false
      required: [key, max_wait_ms]
      properties:
        key: {$ref: '#/components/schemas/Name'}
        tokens: {type: integer, minimum: 0, default: 1}
        max_wait_ms: {type: integer, minimum: 0, maximum: 86400000, description: At most a day.}
    Booking:
      type: object
      additionalProperties: false
      required: [wait_ms]
      properties:
        wait_ms: {type: integer, minimum: 0}
    LimitReset:
      type: object
      additionalProperties: false
      required: [key]
      properties:
        key: {$ref: '#/components/schemas/Name'}

    Health:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: string, enum: [ok]}
    Readiness:
      type: object
      additionalProperties: false
      required: [status, degraded]
      properties:
        status: {type: string, enum: [ready]}
        degraded: {type: array, items: {type: string, enum: [kv]}, description: What is down without stopping order writes.}
    Runtime:
      type: object
      additionalProperties: false
      required: [process_id, started_at, handled_requests, terminated_requests, goroutines, memory]
      properties:
        process_id: {type: integer}
        started_at: {$ref: '#/components/schemas/Time'}
        handled_requests: {type: integer, minimum: 0}
        terminated_requests: {type: integer, minimum: 0}
        goroutines: {type: integer, minimum: 0}
        memory: {$ref: '#/components/schemas/Memory'}
    Memory:
      type: object
      additionalProperties: false
      required: [heap_bytes, total_bytes]
      properties:
        heap_bytes: {type: integer, minimum: 0}
        total_bytes: {type: integer, minimum: 0}
