#paths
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
#parameters
    Pending: {name: pending, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    ReversedMoney: {name: reversed, in: query, schema: {type: boolean, default: false}, description: Also list those that were reversed.}
#responses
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
#schemas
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
