#paths
#parameters
#responses
#schemas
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
