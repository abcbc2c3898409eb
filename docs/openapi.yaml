openapi: 3.1.0
info:
  title: orderd
  version: '1'
  summary: Orders, payments and wallets in which nothing acknowledged is lost and nothing happens twice.
  description: |
    A 2xx to a write means that it is on disk, and a 4xx that nothing changed. After a 5xx or no answer, repeat the request with the same `Idempotency-Key`.

    Bodies are JSON whatever the Content-Type says, up to 1 MiB. Money is an integer of minor units. Times are RFC 3339 in UTC. Every error is an RFC 9457 problem.

    Every answer carries `X-Request-Id`. An answer under a rate limit carries `X-RateLimit-Limit`, `X-RateLimit-Remaining`, `X-RateLimit-Reset`, `RateLimit` and `RateLimit-Policy`.
servers:
  - url: /
security:
  - bearer: []
tags:
  - {name: Orders, description: "Carts and orders, moved by the workflow's transitions."}
  - {name: Payments, description: "Money that arrived for an order, and its refunds."}
  - {name: Fulfillment, description: "Shipments, cancelled lines and returns."}
  - {name: Stock, description: "What is on hand, and what orders have reserved."}
  - {name: Books, description: "Reports for the accountant, and erasure."}
  - {name: Wallets, description: "Customers' balances on an append-only, double-entry ledger."}
  - {name: Articles, description: "Texts that several editors change, guarded by a version."}
  - {name: Events, description: "Every change, as a feed and as a stream."}
  - {name: Webhooks, description: "Events delivered to your servers, signed as Standard Webhooks."}
  - {name: Locks, description: Named locks with a lifetime and a fencing number.}
  - {name: Limits, description: Rate limits for a shop's own code.}
  - {name: Access, description: Keys for servers and staff; tokens for browsers.}
  - {name: Operations, description: "Health, metrics and the built-in pages."}

paths:
  /orders/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Orders]
      operationId: getOrder
      summary: Read an order
      description: "Roles: admin, backend, support, reader, warehouse, and its customer."
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      tags: [Orders]
      operationId: updateOrder
      summary: Change an order
      description: "Roles: admin, backend; support for `contact`, `reference` and `due_at`. Needs `version` or `If-Match`. Lines change only in an editable status, and so does a customer once there is one."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/OrderChange'}
            example: {version: 1, metadata: {gift: true}}
      x-problems: [not-found, conflict, not-editable, duplicate, locked, lock-lost, precondition-failed, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/apply/{transition}:
    parameters: [{$ref: '#/components/parameters/ID'}, {$ref: '#/components/parameters/Transition'}]
    post:
      tags: [Orders]
      operationId: applyTransition
      summary: Apply a transition
      description: "Roles: admin, and those that the transition lists; a customer only on its own order."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
        - {$ref: '#/components/parameters/LockToken'}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Application'}
            example: {expected_total: 2400}
      x-problems: [unknown-transition, not-found, conflict, transition-blocked, locked, lock-lost, precondition-failed, insufficient-funds, currency-mismatch, amount-out-of-range, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        default: {$ref: '#/components/responses/Problem'}
  /orders/{id}/history:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Orders]
      operationId: getOrderHistory
      summary: List an order's events, oldest first
      description: "Roles: admin, backend, support, reader, warehouse, and its customer."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/History'}
        default: {$ref: '#/components/responses/Problem'}
  /workflow:
    get:
      tags: [Orders]
      operationId: getWorkflow
      summary: Read the workflow
      description: "Roles: all."
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [json, mermaid, dot], default: json}}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Workflow'}
        default: {$ref: '#/components/responses/Problem'}
#paths
  /articles:
    post:
      tags: [Articles]
      operationId: createArticle
      summary: Create an article
      description: "Roles: admin, backend, editor."
      parameters:
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewArticle'}
            example: {title: Returns, body: Send it back within 30 days.}
      x-problems: [idempotency-key-reused]
      responses:
        '201': {$ref: '#/components/responses/ArticleCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Articles]
      operationId: listArticles
      summary: List articles
      description: "Roles: admin, backend, support, reader, editor."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Articles'}
        default: {$ref: '#/components/responses/Problem'}
  /articles/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Articles]
      operationId: getArticle
      summary: Read an article
      description: "Roles: admin, backend, support, reader, editor."
      parameters:
        - {$ref: '#/components/parameters/IfNoneMatch'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Article'}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      tags: [Articles]
      operationId: updateArticle
      summary: Change an article
      description: "Roles: admin, backend, and the editor who owns it. Needs `version` or `If-Match`."
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ArticleChange'}
            example: {version: 1, title: Returns and exchanges}
      x-problems: [not-found, conflict, precondition-failed, idempotency-key-reused]
      responses:
        '200': {$ref: '#/components/responses/Article'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Articles]
      operationId: deleteArticle
      summary: Delete an article
      description: "Roles: admin, backend, and the editor who owns it. Needs `version` or `If-Match`."
      parameters:
        - {name: version, in: query, schema: {type: integer}, example: 1}
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IdempotencyKey'}
      x-problems: [not-found, conflict, precondition-failed, idempotency-key-reused]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        default: {$ref: '#/components/responses/Problem'}
  /articles/{id}/history:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Articles]
      operationId: getArticleHistory
      summary: List an article's events, oldest first
      description: "Roles: admin, backend, support, reader, editor. It stays readable after the article is deleted."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/History'}
        default: {$ref: '#/components/responses/Problem'}
  /events:
    get:
      tags: [Events]
      operationId: listEvents
      summary: Read the feed, oldest first
      description: "Roles: all; a caller gets only what it may read. A position beyond the end is 400."
      parameters:
        - {$ref: '#/components/parameters/After'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/EventType'}
      x-problems: []
      responses:
        '200': {description: The events after the position., content: {application/json: {schema: {$ref: '#/components/schemas/Feed'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /events/stream:
    get:
      tags: [Events]
      operationId: streamEvents
      summary: Follow the feed as server-sent events
      description: "Roles: all; a caller gets only what it may read. Each message's `id` is its position, and its `data` is the event."
      parameters:
        - {$ref: '#/components/parameters/After'}
        - {$ref: '#/components/parameters/EventType'}
        - {name: Last-Event-ID, in: header, schema: {type: integer, minimum: 0}, description: The position to resume after.}
      x-problems: []
      responses:
        '200': {description: A stream with heartbeats., content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /limits/{name}/consume:
    parameters: [{$ref: '#/components/parameters/LimitName'}]
    post:
      tags: [Limits]
      operationId: consumeLimit
      summary: Take tokens from a limit
      description: "Roles: admin, backend. `tokens: 0` only looks."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Consumption'}
            example: {key: 'ada@example.com'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Allowance'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /limits/{name}/reserve:
    parameters: [{$ref: '#/components/parameters/LimitName'}]
    post:
      tags: [Limits]
      operationId: reserveLimit
      summary: Book a bucket's future tokens
      description: "Roles: admin, backend."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reservation'}
            example: {key: 'ada@example.com', max_wait_ms: 5000}
      x-problems: [not-found]
      responses:
        '200': {description: How long to wait before using the tokens., content: {application/json: {schema: {$ref: '#/components/schemas/Booking'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /limits/{name}/reset:
    parameters: [{$ref: '#/components/parameters/LimitName'}]
    post:
      tags: [Limits]
      operationId: resetLimit
      summary: Forget a key's use of a limit
      description: "Roles: admin, backend."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LimitReset'}
            example: {key: 'ada@example.com'}
      x-problems: [not-found]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /healthz:
    get:
      tags: [Operations]
      operationId: getHealth
      summary: Check that the process is up
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {description: It is up., content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /readyz:
    get:
      tags: [Operations]
      operationId: getReadiness
      summary: Check that the node can serve
      description: Open to all, without a key. A 503 names what is down.
      security: []
      x-problems: []
      responses:
        '200': {description: It can serve., content: {application/json: {schema: {$ref: '#/components/schemas/Readiness'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /runtime:
    get:
      tags: [Operations]
      operationId: getRuntime
      summary: Read the process's counters
      description: "Roles: admin, backend, support, reader."
      x-problems: []
      responses:
        '200': {description: The counters., content: {application/json: {schema: {$ref: '#/components/schemas/Runtime'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      tags: [Operations]
      operationId: getMetrics
      summary: Read Prometheus metrics
      description: "Roles: admin, backend, support, reader."
      x-problems: []
      responses:
        '200': {description: The Prometheus text format., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /openapi.yaml:
    get:
      tags: [Operations]
      operationId: getOpenAPI
      summary: Read this description
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {description: This file., content: {application/yaml: {}}}
        default: {$ref: '#/components/responses/Problem'}
  /docs:
    get:
      tags: [Operations]
      operationId: getDocs
      summary: Read the API reference
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Page'}
        default: {$ref: '#/components/responses/Problem'}
  /problems/{code}:
    parameters: [{$ref: '#/components/parameters/Code'}]
    get:
      tags: [Operations]
      operationId: getProblemPage
      summary: Read what a problem means
      description: Open to all, without a key.
      security: []
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Page'}
        default: {$ref: '#/components/responses/Problem'}
  /console/:
    get:
      tags: [Operations]
      operationId: getConsole
      summary: Open the console
      description: Open to all, without a key.
      security: []
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Page'}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}
  /console/{file}:
    parameters: [{$ref: '#/components/parameters/File'}]
    get:
      tags: [Operations]
      operationId: getConsoleFile
      summary: Read one of the console's files
      description: Open to all, without a key.
      security: []
      x-problems: [not-found]
      responses:
        '200': {description: "A script, a style sheet or an image.", content: {'*/*': {}}}
        '304': {$ref: '#/components/responses/NotModified'}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A key or a customer's token.}

  parameters:
    ID: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    Refund: {name: refund, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    Transition: {name: transition, in: path, required: true, schema: {type: string}, example: checkout}
    LockName: {name: name, in: path, required: true, schema: {type: string, pattern: '^[A-Za-z0-9_.:-]{1,255}$'}, example: 'order:1'}
    LimitName: {name: name, in: path, required: true, schema: {type: string}, example: login}
    Code: {name: code, in: path, required: true, schema: {type: string}, example: conflict}
    File: {name: file, in: path, required: true, schema: {type: string}, example: orderd.js}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}, description: The most rows that a page holds.}
    Cursor: {name: cursor, in: query, schema: {type: string}, description: The `next_cursor` of the page before.}
    Format: {name: format, in: query, schema: {type: string, enum: [json, csv, ndjson], default: json}, description: CSV and NDJSON stream the whole filtered list.}
    SheetFormat: {name: format, in: query, schema: {type: string, enum: [json, csv, ndjson, xlsx], default: json}, description: All but JSON hold the whole filtered list.}
    From: {name: from, in: query, schema: {type: string}, description: "The first time, or the first day in `time_zone`.", example: '2027-01-01'}
    Until: {name: until, in: query, schema: {type: string}, description: The first time or day that is left out., example: '2027-02-01'}
    TimeZone: {name: time_zone, in: query, schema: {type: string, default: UTC}, description: "The zone of days, and of a spreadsheet's times.", example: Europe/Berlin}
    After: {name: after, in: query, schema: {type: integer, minimum: 0}, description: The last position already seen.}
    EventType: {name: type, in: query, schema: {type: string}, description: "Only events of these types, separated by commas.", example: "order.created,order.transitioned"}
    IfMatch: {name: If-Match, in: header, schema: {type: string}, description: Stands in for `version`; a mismatch is 412., example: '"3"'}
    IfNoneMatch: {name: If-None-Match, in: header, schema: {type: string}, description: 304 if this is still the ETag.}
    LockToken: {name: Lock-Token, in: header, schema: {type: string}, description: The token of a lock that the caller holds.}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      schema: {type: string}
      description: Up to 255 characters. A repeat within 24 hours gets the first success's answer; another request under the key is 422.

#parameters
  headers:
    ETag: {required: true, schema: {type: string}, description: The version in quotes.}
    Location: {required: true, schema: {type: string}, description: Where to read what was created.}
    Replayed: {schema: {type: string, enum: ['true']}, description: This is the stored answer to an earlier request with the same key.}
    RetryAfter: {schema: {type: integer, minimum: 1}, description: "Seconds to wait; sent with `locked`, `rate-limited` and `unavailable`."}
    RequestID: {required: true, schema: {type: string}, description: "The request's own if it was sane, else a new one."}
    RateLimitLimit: {schema: {type: integer}, description: The size of the limit.}
    RateLimitRemaining: {schema: {type: integer}, description: What is left of it.}
    RateLimitReset: {schema: {type: integer}, description: "When it resets, in epoch seconds."}
    RateLimit: {schema: {type: string}, description: "What is left, in the IETF's form."}
    RateLimitPolicy: {schema: {type: string}, description: "The limit, in the IETF's form."}

  responses:
    Done: {description: Done.}
    NotModified: {description: The ETag is still current.}
    Page: {description: A web page., content: {text/html: {}}}
    Problem:
      description: A refusal or a failure; `type` says which.
      headers: {X-Request-Id: {$ref: '#/components/headers/RequestID'}, Retry-After: {$ref: '#/components/headers/RetryAfter'}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    BadRequest:
      description: "`invalid-request`, for a bad body, header or query parameter; or `unknown-transition`."
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Conflict:
      description: "`conflict`, `transition-blocked`, `locked`, `lock-lost`, `not-editable` or `duplicate`."
      headers: {Retry-After: {$ref: '#/components/headers/RetryAfter'}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    PreconditionFailed:
      description: "`precondition-failed`; `If-Match` names another version."
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Unprocessable:
      description: "`insufficient-funds`, `currency-mismatch`, `amount-out-of-range`, `not-refundable` or `idempotency-key-reused`."
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    RateLimited:
      description: "`rate-limited`; nothing was consumed."
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
        X-RateLimit-Limit: {$ref: '#/components/headers/RateLimitLimit'}
        X-RateLimit-Remaining: {$ref: '#/components/headers/RateLimitRemaining'}
        X-RateLimit-Reset: {$ref: '#/components/headers/RateLimitReset'}
        RateLimit: {$ref: '#/components/headers/RateLimit'}
        RateLimit-Policy: {$ref: '#/components/headers/RateLimitPolicy'}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Allowance:
      description: The tokens were taken.
      headers:
        X-RateLimit-Limit: {$ref: '#/components/headers/RateLimitLimit'}
        X-RateLimit-Remaining: {$ref: '#/components/headers/RateLimitRemaining'}
        X-RateLimit-Reset: {$ref: '#/components/headers/RateLimitReset'}
        RateLimit: {$ref: '#/components/headers/RateLimit'}
        RateLimit-Policy: {$ref: '#/components/headers/RateLimitPolicy'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Allowance'}}}
    Order:
      description: The order.
      headers: {ETag: {$ref: '#/components/headers/ETag'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
    OrderCreated:
      description: The new order.
      headers:
        Location: {$ref: '#/components/headers/Location'}
        ETag: {$ref: '#/components/headers/ETag'}
        Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
    Article:
      description: The article.
      headers: {ETag: {$ref: '#/components/headers/ETag'}, Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}
    ArticleCreated:
      description: The new article.
      headers:
        Location: {$ref: '#/components/headers/Location'}
        ETag: {$ref: '#/components/headers/ETag'}
        Idempotent-Replayed: {$ref: '#/components/headers/Replayed'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Article'}}}
    WebhookCreated:
      description: The new webhook, with its secret.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}
    KeyCreated:
      description: The new key, with its secret.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Key'}}}
    TokenCreated:
      description: The new token.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
    GrantCreated:
      description: The lock is yours until it expires.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}
    Workflow:
      description: The workflow, or its diagram.
      content: {application/json: {schema: {$ref: '#/components/schemas/Workflow'}}, text/plain: {schema: {type: string}}, text/vnd.graphviz: {schema: {type: string}}}
    Articles:
      description: A page of articles, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Article'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Webhooks:
      description: A page of webhooks, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Webhook'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Deliveries:
      description: A page of deliveries, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Delivery'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Keys:
      description: A page of keys, newest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Key'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    Locks:
      description: A page of held locks, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Lock'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}
    History:
      description: A page of events, oldest first, or an export of them all.
      content:
        application/json: {schema: {allOf: [{$ref: '#/components/schemas/Page'}, {properties: {data: {type: array, items: {$ref: '#/components/schemas/Event'}}}}]}}
        application/x-ndjson: {schema: {type: string}}
        text/csv: {schema: {type: string}}

#responses
  schemas:
    ID: {type: integer, format: int64, minimum: 1}
    OptionalID: {type: [integer, 'null'], format: int64, minimum: 1}
    Money: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991, description: Minor units.}
    Amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: Minor units.}
    SignedMoney: {type: integer, format: int64, minimum: -9007199254740991, maximum: 9007199254740991, description: Minor units.}
    Currency: {type: string, pattern: '^[A-Z]{3}$', description: ISO 4217.}
    AnyCaseCurrency: {type: string, pattern: '^[A-Za-z]{3}$', description: ISO 4217 in any letter case.}
    Time: {type: string, format: date-time}
    OptionalTime: {type: [string, 'null'], format: date-time}
    Name: {type: string, minLength: 1, maxLength: 255}
    OptionalName: {type: [string, 'null'], maxLength: 255}
    OptionalText: {type: [string, 'null']}
    Strings: {type: array, items: {type: string}}
    Metadata: {type: [object, 'null'], additionalProperties: true, description: The shop's own JSON of up to 16 KiB.}
    Role: {type: string, enum: [admin, backend, support, warehouse, editor, reader, customer]}
    KeyRole: {type: string, enum: [admin, backend, support, warehouse, editor, reader]}
    LockMode: {type: string, enum: [exclusive, shared]}
    Lifetime: {type: integer, minimum: 1, maximum: 86400000, description: Milliseconds; at most 24 hours.}
    EventType:
      type: string
      enum: [order.created, order.updated, order.transitioned, order.flag_dismissed, order.shipment_created, order.shipment_updated, order.shipment_reversed, order.lines_cancelled, order.lines_returned, order.return_reversed, order.noted, order.erased, order.imported, payment.recorded, payment.refunded, payment.pending, payment.pending_ended, payment.reversed, payment.refund_reversed, payment.disputed, payment.dispute_closed, article.created, article.updated, article.deleted, transfer.created, stock.adjusted, database.restored]
    Page:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array}
        next_cursor: {$ref: '#/components/schemas/OptionalText'}
    Problem:
      description: RFC 9457. `type` is also the path of a page that explains it.
      type: object
      additionalProperties: false
      required: [type, title, status, detail, request_id]
      properties:
        type: {$ref: '#/components/schemas/ProblemType'}
        title: {type: string}
        status: {type: integer, minimum: 400, maximum: 599}
        detail: {type: string}
        request_id: {type: string}
        errors: {type: array, items: {$ref: '#/components/schemas/FieldError'}}
        known: {type: array, items: {type: string}, description: "The workflow's transitions, or the statuses that exist."}
        reasons: {type: array, items: {$ref: '#/components/schemas/Blocker'}, description: What stands in the way of an erasure.}
        current_version: {type: integer, minimum: 1}
        current: {anyOf: [{$ref: '#/components/schemas/Order'}, {$ref: '#/components/schemas/Article'}, {$ref: '#/components/schemas/StockLevel'}, {$ref: '#/components/schemas/Lock'}]}
        changed_fields: {type: array, items: {type: string}, description: What changed since the version sent.}
        current_status: {type: string}
        blockers: {type: array, items: {$ref: '#/components/schemas/Blocker'}}
        down: {type: array, items: {type: string}, description: What keeps the node from being ready.}
      allOf:
        - {if: {properties: {type: {enum: [/problems/invalid-request]}}}, then: {required: [errors]}}
        - {if: {properties: {type: {enum: [/problems/unknown-transition]}}}, then: {required: [known]}}
        - {if: {properties: {type: {enum: [/problems/precondition-failed]}}}, then: {required: [changed_fields]}}
        - {if: {required: [changed_fields]}, then: {required: [current_version, current]}}
        - {if: {properties: {type: {enum: [/problems/transition-blocked]}}}, then: {required: [current_status, current_version, blockers]}}
    ProblemType:
      type: string
      enum:
        - /problems/invalid-request
        - /problems/unknown-transition
        - /problems/unauthorized
        - /problems/forbidden
        - /problems/not-found
        - /problems/method-not-allowed
        - /problems/too-large
        - /problems/conflict
        - /problems/transition-blocked
        - /problems/locked
        - /problems/lock-lost
        - /problems/not-editable
        - /problems/not-erasable
        - /problems/duplicate
        - /problems/precondition-failed
        - /problems/insufficient-funds
        - /problems/currency-mismatch
        - /problems/amount-out-of-range
        - /problems/quantity-out-of-range
        - /problems/not-refundable
        - /problems/idempotency-key-reused
        - /problems/rate-limited
        - /problems/internal
        - /problems/unavailable
    FieldError:
      type: object
      additionalProperties: false
      required: [pointer, detail]
      properties:
        pointer: {type: string, description: A JSON Pointer into the body; empty for a header or a query parameter.}
        detail: {type: string}
    Blocker:
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code: {type: string, description: "`wrong_status`, `total_changed`, `payment_due`, `partly_shipped`, `out_of_stock` or a guard's code."}
        message: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Shortage'}, description: What `out_of_stock` lacks.}
    Shortage:
      type: object
      additionalProperties: false
      required: [sku, wanted, available]
      properties:
        sku: {type: string}
        wanted: {type: integer, format: int64}
        available: {type: integer, format: int64}

    Order:
      description: A customer gets it without `attention`, `amount_unrecorded` and any `metadata`. `amount_paid` is gross.
      type: object
      additionalProperties: false
      required: [id, status, version, customer_id, reference, currency, lines, total, amount_paid, amount_refunded, amount_due, refund_due, due_at, created_at, updated_at, transitions, payment_key, amount_pending, amount_cancelled, amount_returned, tax_included, fulfillment, contact]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        status: {type: string}
        version: {type: integer, minimum: 1}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        currency: {$ref: '#/components/schemas/Currency'}
        lines: {type: array, items: {$ref: '#/components/schemas/Line'}}
        total: {$ref: '#/components/schemas/Money'}
        amount_paid: {$ref: '#/components/schemas/Money'}
        amount_refunded: {$ref: '#/components/schemas/Money'}
        amount_due: {$ref: '#/components/schemas/Money'}
        refund_due: {$ref: '#/components/schemas/Money'}
        attention: {type: array, items: {$ref: '#/components/schemas/Flag'}}
        metadata: {type: object, additionalProperties: true}
        due_at: {$ref: '#/components/schemas/OptionalTime'}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
        transitions: {type: array, items: {$ref: '#/components/schemas/OpenTransition'}}
        payment_key: {type: string, pattern: '^[A-Za-z0-9-]+$', description: Names the order to a payment provider. It is no secret.}
        amount_pending: {$ref: '#/components/schemas/Money'}
        amount_unrecorded: {$ref: '#/components/schemas/Money'}
        amount_cancelled: {$ref: '#/components/schemas/Money'}
        amount_returned: {$ref: '#/components/schemas/Money'}
        tax_included: {type: boolean, description: Whether the lines' prices include their `tax`.}
        fulfillment: {type: string, enum: [none, partial, complete]}
        contact: {$ref: '#/components/schemas/Contact'}
    Flag: {type: string, enum: [refund_due, underpaid, paid_early, wrong_currency, disputed, over_refunded, check_refund, payment_mismatch, overdue]}
    LineKind: {type: string, enum: [item, shipping, fee, discount, tax]}
    TaxRate: {type: [string, 'null'], description: 'A percentage, like "7.7".'}
    Contact:
      description: A member that has no value is left out. In a PATCH, null clears one.
      type: [object, 'null']
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/OptionalName'}
        email: {$ref: '#/components/schemas/OptionalName'}
        phone: {$ref: '#/components/schemas/OptionalName'}
        shipping_address: {$ref: '#/components/schemas/Address'}
        billing_address: {$ref: '#/components/schemas/Address'}
    Address:
      description: "`country` is ISO 3166 alpha-2."
      type: [object, 'null']
      additionalProperties: false
      properties:
        name: {$ref: '#/components/schemas/OptionalName'}
        company: {$ref: '#/components/schemas/OptionalName'}
        line1: {$ref: '#/components/schemas/OptionalName'}
        line2: {$ref: '#/components/schemas/OptionalName'}
        city: {$ref: '#/components/schemas/OptionalName'}
        region: {$ref: '#/components/schemas/OptionalName'}
        postal_code: {$ref: '#/components/schemas/OptionalName'}
        country: {$ref: '#/components/schemas/OptionalName'}
        phone: {$ref: '#/components/schemas/OptionalName'}
    Line:
      type: object
      additionalProperties: false
      required: [sku, name, quantity, unit_price, id, kind, discount, tax, tax_rate, amount, shipped, cancelled, returned]
      properties:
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
        metadata: {type: object, additionalProperties: true}
    OpenTransition:
      description: A transition that leaves the order's status and that the caller's role may apply.
      type: object
      additionalProperties: false
      required: [name, to, blockers]
      properties:
        name: {type: string}
        to: {type: string}
        blockers: {type: array, items: {$ref: '#/components/schemas/Blocker'}}
    NewLine:
      description: "`kind` is `discount` by default if the price is negative, and else `item`. In a PATCH, `id` keeps a line's identity. `amount`, `shipped`, `cancelled` and `returned` are ignored."
      type: object
      additionalProperties: false
      required: [name, quantity, unit_price]
      properties:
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
        metadata: {$ref: '#/components/schemas/Metadata'}
    NewOrder:
      description: "`reference` is the shop's own, and unique."
      type: object
      additionalProperties: false
      required: [currency]
      properties:
        currency: {$ref: '#/components/schemas/AnyCaseCurrency'}
        lines: {type: [array, 'null'], maxItems: 1000, items: {$ref: '#/components/schemas/NewLine'}}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        tax_included: {type: boolean, default: true}
        contact: {$ref: '#/components/schemas/Contact'}
    OrderChange:
      description: An absent member is unchanged, and null clears one. `metadata` and `contact` merge as RFC 7396.
      type: object
      additionalProperties: false
      properties:
        version: {type: integer}
        lines: {type: [array, 'null'], maxItems: 1000, items: {$ref: '#/components/schemas/NewLine'}}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
        reference: {$ref: '#/components/schemas/OptionalName'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        due_at: {$ref: '#/components/schemas/OptionalTime'}
        tax_included: {type: boolean}
        contact: {$ref: '#/components/schemas/Contact'}
    Application:
      description: "`reason` and `metadata` go into the history. With `wallet_id`, a settling transition takes `amount_due` from that wallet."
      type: object
      additionalProperties: false
      properties:
        version: {type: integer}
        expected_total: {$ref: '#/components/schemas/Money'}
        reason: {$ref: '#/components/schemas/OptionalText'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        wallet_id: {$ref: '#/components/schemas/ID'}
    Workflow:
      type: object
      additionalProperties: false
      required: [initial, states, transitions]
      properties:
        initial: {type: string}
        states: {type: array, items: {$ref: '#/components/schemas/State'}}
        transitions: {type: array, items: {$ref: '#/components/schemas/Transition'}}
    State:
      type: object
      additionalProperties: false
      required: [name, editable, timeout]
      properties:
        name: {type: string}
        editable: {type: boolean}
        retired: {type: boolean}
        timeout: {anyOf: [{$ref: '#/components/schemas/Timeout'}, {type: 'null'}]}
    Timeout:
      type: object
      additionalProperties: false
      required: [after_ms, apply]
      properties:
        after_ms: {type: integer, minimum: 0}
        apply: {type: string}
        when: {type: string}
    Transition:
      type: object
      additionalProperties: false
      required: [name, from, to, roles, effect, guards]
      properties:
        name: {type: string}
        from: {$ref: '#/components/schemas/Strings'}
        to: {type: string}
        roles: {type: array, items: {$ref: '#/components/schemas/Role'}}
        effect: {type: [string, 'null'], enum: [settle, void, ship, null]}
        guards: {type: array, items: {$ref: '#/components/schemas/Guard'}}
    Guard:
      type: object
      additionalProperties: false
      required: [code, require, message]
      properties:
        code: {type: string}
        require: {type: string}
        message: {type: string}

#schemas
    Article:
      type: object
      additionalProperties: false
      required: [id, title, body, version, owner, updated_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        title: {type: string, minLength: 1, maxLength: 500}
        body: {type: string}
        version: {type: integer, minimum: 1}
        owner: {type: string}
        updated_at: {$ref: '#/components/schemas/Time'}
    NewArticle:
      description: Unknown members are ignored.
      type: object
      required: [title]
      properties:
        title: {type: string, minLength: 1, maxLength: 500}
        body: {type: string}
    ArticleChange:
      description: An absent member is unchanged. Unknown members are ignored.
      type: object
      properties:
        version: {type: integer}
        title: {type: string, minLength: 1, maxLength: 500}
        body: {$ref: '#/components/schemas/OptionalText'}

    Feed:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Event'}}
    Event:
      description: A customer gets it without `actor`, `request_id` and `data`.
      type: object
      additionalProperties: false
      required: [position, type, subject, version, at]
      properties:
        position: {type: integer, minimum: 1}
        type: {$ref: '#/components/schemas/EventType'}
        subject: {type: string, pattern: '^(order|article|transfer|payment|adjustment|restore):[0-9]+$'}
        version: {type: integer, minimum: 1}
        actor: {type: string}
        request_id: {$ref: '#/components/schemas/OptionalText'}
        at: {$ref: '#/components/schemas/Time'}
        data: {$ref: '#/components/schemas/EventData'}
    EventData:
      anyOf:
        - {$ref: '#/components/schemas/OrderCreation'}
        - {$ref: '#/components/schemas/FieldChange'}
        - {$ref: '#/components/schemas/OrderTransition'}
        - {$ref: '#/components/schemas/MoneyEventData'}
        - {$ref: '#/components/schemas/FulfillmentEventData'}
        - {$ref: '#/components/schemas/StockEventData'}
        - {$ref: '#/components/schemas/SupportEventData'}
        - {$ref: '#/components/schemas/ImportEventData'}
        - {$ref: '#/components/schemas/ErasureEventData'}
        - {$ref: '#/components/schemas/DatabaseEventData'}
        - {type: object, maxProperties: 0, description: The data of `article.deleted`.}
    OrderCreation:
      description: The data of `order.created`.
      type: object
      additionalProperties: false
      required: [status, currency, total]
      properties:
        status: {type: string}
        currency: {$ref: '#/components/schemas/Currency'}
        total: {$ref: '#/components/schemas/Money'}
    FieldChange:
      description: The data of `order.updated`, `article.created` and `article.updated`. An article's holds the new values.
      type: object
      additionalProperties: false
      required: [changed_fields]
      properties:
        changed_fields: {$ref: '#/components/schemas/Strings'}
        title: {type: string}
        body: {type: string}
        before: {type: object, additionalProperties: true, description: "Of an order, the old values. Of its lines, only those that changed."}
        after: {type: object, additionalProperties: true}
    OrderTransition:
      description: The data of `order.transitioned`.
      type: object
      additionalProperties: false
      required: [transition, from, to, reason, metadata]
      properties:
        transition: {type: string}
        from: {type: string}
        to: {type: string}
        effect: {type: [string, 'null'], enum: [settle, void, ship, null], description: Events that orderd 0.1 wrote do not have it.}
        reason: {$ref: '#/components/schemas/OptionalText'}
        metadata: {$ref: '#/components/schemas/Metadata'}
    Consumption:
      type: object
      additionalProperties: false
      required: [key]
      properties:
        key: {$ref: '#/components/schemas/Name'}
        tokens: {type: integer, minimum: 0, default: 1}
    Allowance:
      type: object
      additionalProperties: false
      required: [limit, remaining]
      properties:
        limit: {type: integer, minimum: 0}
        remaining: {type: integer, minimum: 0}
    Reservation:
      type: object
      additionalProperties: false
      required: [key, max_wait_ms]
      properties:
        key: {$ref: '#/components/schemas/Name'}
        tokens: {type: integer, minimum: 0, default: 1}
        max_wait_ms: {type: integer, minimum: 0, maximum: 86400000, description: At most a day.}
    Booking:
      type: object
      additionalProperties: false
      required: [wait_ms]
      properties:
        wait_ms: {type: integer, minimum: 0}
    LimitReset:
      type: object
      additionalProperties: false
      required: [key]
      properties:
        key: {$ref: '#/components/schemas/Name'}

    Health:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: string, enum: [ok]}
    Readiness:
      type: object
      additionalProperties: false
      required: [status, degraded]
      properties:
        status: {type: string, enum: [ready]}
        degraded: {type: array, items: {type: string, enum: [kv]}, description: What is down without stopping order writes.}
    Runtime:
      type: object
      additionalProperties: false
      required: [process_id, started_at, handled_requests, terminated_requests, goroutines, memory]
      properties:
        process_id: {type: integer}
        started_at: {$ref: '#/components/schemas/Time'}
        handled_requests: {type: integer, minimum: 0}
        terminated_requests: {type: integer, minimum: 0}
        goroutines: {type: integer, minimum: 0}
        memory: {$ref: '#/components/schemas/Memory'}
    Memory:
      type: object
      additionalProperties: false
      required: [heap_bytes, total_bytes]
      properties:
        heap_bytes: {type: integer, minimum: 0}
        total_bytes: {type: integer, minimum: 0}
