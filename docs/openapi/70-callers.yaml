#paths
  /webhooks:
    post:
      tags: [Webhooks]
      operationId: createWebhook
      summary: Create a webhook
      description: "Roles: admin. The secret is shown only here."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewWebhook'}
            example: {url: 'https://shop.example/hooks/orderd', types: [order.transitioned]}
      x-problems: []
      responses:
        '201': {$ref: '#/components/responses/WebhookCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Webhooks]
      operationId: listWebhooks
      summary: List webhooks
      description: "Roles: admin."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Webhooks'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Webhooks]
      operationId: getWebhook
      summary: Read a webhook
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200': {description: The webhook., content: {application/json: {schema: {$ref: '#/components/schemas/Webhook'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Webhooks]
      operationId: deleteWebhook
      summary: Delete a webhook
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}/deliveries:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Webhooks]
      operationId: listDeliveries
      summary: List a webhook's deliveries
      description: "Roles: admin."
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [pending, delivered, failed]}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: [not-found]
      responses:
        '200': {$ref: '#/components/responses/Deliveries'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}/deliveries/{delivery}/retry:
    parameters: [{$ref: '#/components/parameters/ID'}, {name: delivery, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}]
    post:
      tags: [Webhooks]
      operationId: retryDelivery
      summary: Send a delivery again
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200': {description: The delivery., content: {application/json: {schema: {$ref: '#/components/schemas/Delivery'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /webhooks/{id}/retry:
    parameters: [{$ref: '#/components/parameters/ID'}]
    post:
      tags: [Webhooks]
      operationId: retryDeliveries
      summary: Send every failed or pending delivery again
      description: "Roles: admin. A receiver that is down, or has asked for a pause, is tried at once."
      x-problems: [not-found]
      responses:
        '200': {description: The deliveries are due now., content: {application/json: {schema: {$ref: '#/components/schemas/Retried'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /locks:
    get:
      tags: [Locks]
      operationId: listLocks
      summary: List the held locks
      description: "Roles: admin, backend, support, reader."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Locks'}
        default: {$ref: '#/components/responses/Problem'}
  /locks/{name}:
    parameters: [{$ref: '#/components/parameters/LockName'}]
    post:
      tags: [Locks]
      operationId: acquireLock
      summary: Take a lock
      description: "Roles: admin, backend; warehouse for `order:*`. `order:{id}` is the lock that writes to that order take."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LockRequest'}
            example: {ttl_ms: 30000, wait_ms: 2000}
      x-problems: [locked]
      responses:
        '201': {$ref: '#/components/responses/GrantCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Locks]
      operationId: getLock
      summary: Read a lock's holders
      description: "Roles: admin, backend, support, reader; warehouse for `order:*`. A free name has no holders."
      x-problems: []
      responses:
        '200': {description: The lock., content: {application/json: {schema: {$ref: '#/components/schemas/Lock'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Locks]
      operationId: releaseLock
      summary: Release a lock
      description: "Roles: admin, backend; warehouse for `order:*`. Needs `Lock-Token`, or `force` from an admin."
      parameters:
        - {$ref: '#/components/parameters/LockToken'}
        - {name: force, in: query, schema: {type: boolean}, description: "Release every holder.", example: true}
        - name: fence
          in: query
          schema: {type: integer, format: int64, minimum: 1}
          description: "With `force`: the fence of the newest holder that you saw. If the newest holder now has another, nothing is released."
          example: 1
      x-problems: [lock-lost, conflict]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /locks/{name}/refresh:
    parameters: [{$ref: '#/components/parameters/LockName'}]
    post:
      tags: [Locks]
      operationId: refreshLock
      summary: Extend a lock
      description: "Roles: admin, backend; warehouse for `order:*`. Needs `Lock-Token`."
      parameters:
        - {name: Lock-Token, in: header, required: true, schema: {type: string}, description: The token of the grant., example: $LOCK_TOKEN}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LockRefresh'}
            example: {ttl_ms: 30000}
      x-problems: [lock-lost]
      responses:
        '200': {description: The grant with its new expiry., content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '409': {$ref: '#/components/responses/Conflict'}
        default: {$ref: '#/components/responses/Problem'}
  /keys:
    post:
      tags: [Access]
      operationId: createKey
      summary: Create a key
      description: "Roles: admin. The key is shown only here. Its name is the actor; rotate a key by making another of that name."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewKey'}
            example: {name: storefront, role: backend}
      x-problems: []
      responses:
        '201': {$ref: '#/components/responses/KeyCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      tags: [Access]
      operationId: listKeys
      summary: List keys
      description: "Roles: admin."
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Format'}
      x-problems: []
      responses:
        '200': {$ref: '#/components/responses/Keys'}
        default: {$ref: '#/components/responses/Problem'}
  /keys/{id}:
    parameters: [{$ref: '#/components/parameters/ID'}]
    get:
      tags: [Access]
      operationId: getKey
      summary: Read a key
      description: "Roles: admin."
      x-problems: [not-found]
      responses:
        '200': {description: The key without its secret., content: {application/json: {schema: {$ref: '#/components/schemas/Key'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [Access]
      operationId: revokeKey
      summary: Revoke a key
      description: "Roles: admin. The key, its tokens and their streams stop on every node within 5 seconds. The last admin key cannot be revoked here."
      x-problems: [not-found, conflict]
      responses:
        '204': {$ref: '#/components/responses/Done'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /tokens:
    post:
      tags: [Access]
      operationId: createToken
      summary: Create a customer's browser token
      description: "Roles: admin, backend. The token dies with the key that made it."
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewToken'}
            example: {customer_id: c1}
      x-problems: []
      responses:
        '201': {$ref: '#/components/responses/TokenCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        default: {$ref: '#/components/responses/Problem'}
  /me:
    get:
      tags: [Access]
      operationId: getCaller
      summary: Read who is calling
      description: "Roles: all."
      x-problems: []
      responses:
        '200': {description: The caller., content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}}
        default: {$ref: '#/components/responses/Problem'}
#parameters
#responses
#schemas
    CommonProblem:
      description: The problems that are not particular to one operation. Each operation names its others in `x-problems`.
      type: string
      enum: [invalid-request, unauthorized, forbidden, too-large, rate-limited, internal, unavailable]
    Webhook:
      type: object
      additionalProperties: false
      required: [id, url, types, created_at, down, down_since, paused_until]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        url: {type: string, description: A password in it is shown as `xxxxx`.}
        types: {type: [array, 'null'], items: {$ref: '#/components/schemas/EventType'}, description: "Without any, the webhook gets every type but `order.imported`."}
        created_at: {$ref: '#/components/schemas/Time'}
        down: {type: boolean, description: "Whether the receiver counts as down, and so gets only single requests."}
        down_since: {$ref: '#/components/schemas/OptionalTime'}
        paused_until: {$ref: '#/components/schemas/OptionalTime', description: "Nothing is sent before this time, as the receiver's `Retry-After` asked."}
        secret: {type: string, description: Only at creation.}
    NewWebhook:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string}
        types: {type: [array, 'null'], items: {$ref: '#/components/schemas/EventType'}, description: "Without any, the webhook gets every type but `order.imported`."}
    Delivery:
      type: object
      additionalProperties: false
      required: [id, webhook_id, position, type, status, attempts, last_status, last_error, next_attempt_at, created_at, subject]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        webhook_id: {$ref: '#/components/schemas/ID'}
        position: {type: integer, minimum: 1}
        type: {$ref: '#/components/schemas/EventType'}
        status: {type: string, enum: [pending, delivered, failed]}
        attempts: {type: integer, minimum: 0}
        last_status: {type: [integer, 'null']}
        last_error: {$ref: '#/components/schemas/OptionalText'}
        next_attempt_at: {$ref: '#/components/schemas/OptionalTime'}
        created_at: {$ref: '#/components/schemas/Time'}
        subject: {type: string, description: "What the event is about, such as `order:7`."}
    Retried:
      type: object
      additionalProperties: false
      required: [retried]
      properties:
        retried: {type: integer, minimum: 0, description: How many deliveries were failed or pending.}

    Lock:
      type: object
      additionalProperties: false
      required: [name, holders]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        holders: {type: array, items: {$ref: '#/components/schemas/Holder'}}
    Holder:
      type: object
      additionalProperties: false
      required: [actor, mode, fence, expires_at]
      properties:
        actor: {type: string}
        mode: {$ref: '#/components/schemas/LockMode'}
        fence: {type: integer, minimum: 1}
        expires_at: {$ref: '#/components/schemas/Time'}
    Grant:
      type: object
      additionalProperties: false
      required: [name, token, fence, expires_at]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        token: {type: string}
        fence: {type: integer, minimum: 1, description: Rises with every grant of the name.}
        expires_at: {$ref: '#/components/schemas/Time'}
    LockRequest:
      description: The lifetime counts from the grant. The default mode is `exclusive`.
      type: object
      additionalProperties: false
      required: [ttl_ms]
      properties:
        ttl_ms: {$ref: '#/components/schemas/Lifetime'}
        wait_ms: {type: integer, minimum: 0, maximum: 30000, default: 0}
        mode: {$ref: '#/components/schemas/LockMode'}
    LockRefresh:
      type: object
      additionalProperties: false
      required: [ttl_ms]
      properties:
        ttl_ms: {$ref: '#/components/schemas/Lifetime'}
    Key:
      type: object
      additionalProperties: false
      required: [id, name, role, limit, created_at, prefix, last_used_at]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        name: {$ref: '#/components/schemas/Name'}
        role: {$ref: '#/components/schemas/KeyRole'}
        limit: {$ref: '#/components/schemas/OptionalName'}
        created_at: {$ref: '#/components/schemas/Time'}
        prefix: {$ref: '#/components/schemas/OptionalText', description: "The key's first 8 characters; null if orderd 0.1 made the key."}
        last_used_at: {$ref: '#/components/schemas/OptionalTime', description: "When the key, or a token that it made, was last used, to the minute."}
        key: {type: string, description: Only at creation.}
    NewKey:
      description: "`limit` names a rate limit, such as `free`, `pro` or `enterprise`."
      type: object
      additionalProperties: false
      required: [name, role]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        role: {$ref: '#/components/schemas/KeyRole'}
        limit: {$ref: '#/components/schemas/OptionalName'}
    Token:
      type: object
      additionalProperties: false
      required: [token, expires_at]
      properties:
        token: {type: string}
        expires_at: {$ref: '#/components/schemas/Time'}
    NewToken:
      description: The default lifetime is one hour.
      type: object
      additionalProperties: false
      required: [customer_id]
      properties:
        customer_id: {$ref: '#/components/schemas/Name'}
        ttl_ms: {$ref: '#/components/schemas/Lifetime'}
    Caller:
      type: object
      additionalProperties: false
      required: [actor, role, customer_id, stripe_route]
      properties:
        actor: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        stripe_route: {type: boolean, description: "Whether the server takes Stripe's events. If it does, refund a Stripe payment at Stripe."}
        customer_id: {$ref: '#/components/schemas/OptionalName'}
