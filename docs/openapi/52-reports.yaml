#paths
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
#parameters
#responses
    DailyReport:
      description: A page of the report, oldest day first, or an export of it all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/ReportRow'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
        application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
#schemas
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
