#paths
  /orders:
    get:
      tags: [Orders]
      operationId: listOrders
      summary: List orders
      description: "Roles: admin, backend, support, reader, warehouse; a customer gets its own."
      parameters:
        - {name: status, in: query, schema: {type: string}}
        - {name: customer_id, in: query, schema: {type: string}}
        - {name: reference, in: query, schema: {type: string}}
        - {name: attention, in: query, schema: {type: boolean}, description: "Only orders that need attention."}
        - {name: created_after, in: query, schema: {type: string, format: date-time}}
        - {name: created_before, in: query, schema: {type: string, format: date-time}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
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
      responses:
        '201': {$ref: '#/components/responses/OrderCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
#parameters
#responses
    Orders:
      description: A page of orders, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Order'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
#schemas
