#paths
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
#parameters
#responses
    OrderLines:
      description: A page of lines, newest order first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/OrderLine'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
#schemas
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
