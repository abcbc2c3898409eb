#paths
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
#parameters
    ShipmentID: {name: shipment, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    CancellationID: {name: cancellation, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    ReturnID: {name: return, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    WithReversedRecords: {name: reversed, in: query, schema: {type: boolean, default: false}, description: Also list those that were reversed.}
#responses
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
#schemas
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
