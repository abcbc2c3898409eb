version: "2"

run:
  timeout: 20m
  allow-parallel-runners: true

linters:
  default: all
  disable:
    # Superseded, or they measure what gocognit and funlen measure.
    - cyclop
    - gocyclo
    - gomodguard
    - maintidx
    - wsl
    # Layout and naming are left to gofumpt and to the author.
    - embeddedstructfieldcheck
    - funcorder
    - nlreturn
    - noinlineerr
    - nonamedreturns
    - tagalign
    - varnamelen
    - wsl_v5
    # Zero values are meant: most structs here are built from a few fields.
    - exhaustruct
    - exhaustruct_v5
    # Errors become problems in one place, by type; wrapping at every return would add only noise.
    - err113
    - wrapcheck
    # It cannot see that httpapi.Request and store.Tx carry their context.
    - contextcheck
    # They ask for capacities on lists of five, and for an f on every method that formats.
    - goprintffuncname
    - prealloc
    # Tables, metrics and sentinel values are package-level by design.
    - gochecknoglobals
    # JSON member names and status codes read better in place than behind constants.
    - goconst
    - mnd
    # kv.Store and the SQL engines have several implementations, and constructors pick one.
    - ireturn
    # Tests that stop or flood a server run alone on purpose, and some test unexported rules.
    - paralleltest
    - testpackage
    - tparallel
  settings:
    funlen: {lines: 70, statements: 50}
    gocognit: {min-complexity: 25}
    gomoddirectives: {replace-local: true} # bench/limits is a module of its own that measures this one
    lll: {line-length: 140}
    nolintlint: {require-explanation: true, require-specific: true}
    tagliatelle:
      case:
        rules: {json: snake, yaml: snake}
    depguard:
      # A package imports only packages on lower lines of the layout in docs/architecture.md.
      rules:
        state-machine:
          files: ["$all", "!**/workflow/*.go", "!**/bench/**"]
          deny:
            - {pkg: github.com/looplab/fsm, desc: only workflow drives the state machine}
        test-only:
          files: ["$all", "!$test", "!**/tests/**", "!**/bench/**", "!**/internal/testservers/**"]
          deny:
            - {pkg: orderd/internal/testservers, desc: for tests and benchmarks}
            - {pkg: github.com/getkin/kin-openapi, desc: too slow on OpenAPI 3.1 for the server}
        server-line:
          files: ["**/internal/server/*.go", "**/internal/admin/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
        stripe-line:
          files: ["**/internal/stripe/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
        orders-line:
          files: ["**/orders/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
            - {pkg: orderd/internal/stripe}
        articles-line:
          files: ["**/articles/*.go", "**/internal/wallets/*.go", "**/internal/webhooks/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
            - {pkg: orderd/internal/stripe}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/internal/wallets}
            - {pkg: orderd/internal/webhooks}
        leases-line:
          files: ["**/internal/leases/*.go", "**/internal/limits/*.go", "**/internal/auth/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
            - {pkg: orderd/internal/stripe}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/internal/wallets}
            - {pkg: orderd/internal/webhooks}
            - {pkg: orderd/internal/leases}
            - {pkg: orderd/internal/limits}
            - {pkg: orderd/internal/auth}
        events-line:
          files: ["**/internal/events/*.go", "**/internal/idempotency/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
            - {pkg: orderd/internal/stripe}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/internal/wallets}
            - {pkg: orderd/internal/webhooks}
            - {pkg: orderd/internal/leases}
            - {pkg: orderd/internal/limits}
            - {pkg: orderd/internal/auth}
            - {pkg: orderd/internal/events}
            - {pkg: orderd/internal/idempotency}
        httpapi-line:
          files: ["**/internal/httpapi/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
            - {pkg: orderd/internal/stripe}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/internal/wallets}
            - {pkg: orderd/internal/webhooks}
            - {pkg: orderd/internal/leases}
            - {pkg: orderd/internal/limits}
            - {pkg: orderd/internal/auth}
            - {pkg: orderd/internal/events}
            - {pkg: orderd/internal/idempotency}
        store-line:
          files: ["**/internal/store/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal/cli}
            - {pkg: orderd/internal/server}
            - {pkg: orderd/internal/admin}
            - {pkg: orderd/internal/stripe}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/internal/wallets}
            - {pkg: orderd/internal/webhooks}
            - {pkg: orderd/internal/leases}
            - {pkg: orderd/internal/limits}
            - {pkg: orderd/internal/auth}
            - {pkg: orderd/internal/events}
            - {pkg: orderd/internal/idempotency}
            - {pkg: orderd/internal/httpapi}
        lockmgr-line:
          files: ["**/lockmgr/*.go", "**/ratelimit/*.go", "**/workflow/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/lockmgr}
            - {pkg: orderd/ratelimit}
            - {pkg: orderd/workflow}
        kv-line:
          files: ["**/kv/**", "**/problem/*.go", "**/yamlfile/*.go", "**/internal/pace/*.go", "**/console/*.go", "**/docs/*.go", "!$test"]
          deny:
            - {pkg: orderd/internal}
            - {pkg: orderd/orders}
            - {pkg: orderd/articles}
            - {pkg: orderd/lockmgr}
            - {pkg: orderd/ratelimit}
            - {pkg: orderd/workflow}
            - {pkg: orderd/problem}
            - {pkg: orderd/console}
            - {pkg: orderd/docs}
            - {pkg: orderd/yamlfile}
  exclusions:
    presets: [std-error-handling, common-false-positives]
    rules:
      # Tests and benchmarks start programs, pick seeded random numbers, and tell one long story a function.
      - path: (_test\.go|^tests/|^bench/|^internal/testservers/)
        linters: [gosec, funlen, gocognit, forcetypeassert, forbidigo, containedctx, noctx]
      # A test body that is handed to the harness is no helper: marking it as one would hide the failing line.
      - path: (_test\.go|^tests/)
        linters: [thelper]

formatters:
  enable: [gofumpt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
    gofumpt:
      module-path: orderd
