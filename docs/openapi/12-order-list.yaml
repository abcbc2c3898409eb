#paths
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
#parameters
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
#responses
    Orders:
      description: A page of orders, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Order'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
#schemas
