#paths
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
#parameters
    RequiredSKU: {name: sku, in: query, required: true, schema: {type: string}, example: MUG-1}
#responses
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
#schemas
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
