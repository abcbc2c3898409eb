#paths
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
#parameters
#responses
    Erasures:
      description: A page of erasures, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Erasure'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
#schemas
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
