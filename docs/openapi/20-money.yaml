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
      description: "Roles: admin, backend, support, reader."
      parameters:
        - {name: order_id, in: query, schema: {type: integer, minimum: 1}}
        - {name: external_id, in: query, schema: {type: string}}
        - {name: unmatched, in: query, schema: {type: boolean}, description: "Only payments that belong to no order."}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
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
      responses:
        '200': {$ref: '#/components/responses/Payment'}
        default: {$ref: '#/components/responses/Problem'}
  /payments/{id}/refunds:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Payments]
      operationId: createRefund
      summary: Return wallet money, or record a provider's refund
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
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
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
      responses:
        '200': {$ref: '#/components/responses/Refund'}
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
        content: {application/json: {schema: {$ref: '#/components/schemas/NewWallet'}}}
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
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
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
        content: {application/json: {schema: {$ref: '#/components/schemas/Adjustment'}}}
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
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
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
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        default: {$ref: '#/components/responses/Problem'}
  /transfers/{id}/reversal:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Wallets]
      operationId: reverseTransfer
      summary: Undo a transfer, once
      description: "Roles: admin, backend. Needs an `Idempotency-Key` or an `external_id`. A repeated `external_id` is 200. An order's transfer is undone only through the order."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Reversal'}}}
      responses:
        '200': {$ref: '#/components/responses/Transfer'}
        '201': {$ref: '#/components/responses/TransferCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
#parameters
#responses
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
    Refunds:
      description: A page of refunds, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Refund'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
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
    Transfers:
      description: A page of transfers, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Transfer'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
#schemas
    Payment:
      description: An unmatched payment has no `order_id`. A wallet payment has the provider `wallet` and no `external_id`.
      type: object
      additionalProperties: false
      required: [id, order_id, provider, external_id, wallet_id, amount, currency, refunded, created_at]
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
      required: [id, payment_id, amount, external_id, reason, created_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        payment_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/Amount'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        created_at: {$ref: '#/components/schemas/Time'}
    NewRefund:
      type: object
      additionalProperties: false
      required: [amount]
      properties:
        amount: {$ref: '#/components/schemas/Amount'}
        external_id: {$ref: '#/components/schemas/OptionalName'}
        reason: {$ref: '#/components/schemas/OptionalText'}
    StripeEvent:
      description: Stripe's own event. `payment_intent.succeeded`, `checkout.session.completed`, `checkout.session.async_payment_succeeded` and `charge.refunded` are read; the order is `metadata.orderd_order_id`.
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
      required: [id, wallet_id, transfer_id, amount, balance_after, created_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        wallet_id: {$ref: '#/components/schemas/ID'}
        transfer_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/SignedMoney'}
        balance_after: {$ref: '#/components/schemas/Money'}
        created_at: {$ref: '#/components/schemas/Time'}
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
      description: The data of `payment.refunded`.
      type: object
      additionalProperties: false
      required: [payment_id, refund_id, amount, currency, reason]
      properties:
        payment_id: {$ref: '#/components/schemas/ID'}
        refund_id: {$ref: '#/components/schemas/ID'}
        amount: {$ref: '#/components/schemas/Amount'}
        currency: {$ref: '#/components/schemas/Currency'}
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
