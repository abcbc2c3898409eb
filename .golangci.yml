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
        features:
          files: ["**/payments/**", "**/fulfillment/**", "**/reports/**", "!$test"]
          deny: [{pkg: orderd/app}]
        orders:
          files: ["**/orders/**", "!$test"]
          deny: [{pkg: orderd/app}, {pkg: orderd/payments}, {pkg: orderd/fulfillment}, {pkg: orderd/reports}]
        orders-without-http:
          files: ["**/orders/*.go", "**/internal/commit/*.go", "**/internal/events/*.go", "**/internal/leases/*.go", "!$test"]
          deny: [{pkg: net/http}, {pkg: orderd/internal/httpapi}, {pkg: orderd/orders/api}]
        # From here down, each rule lists all that its packages may import of orderd.
        below-orders:
          files: ["**/articles/*.go", "**/wallets/*.go", "**/stock/*.go", "!$test"]
          list-mode: lax
          deny: &orderd [{pkg: orderd/}]
          allow: [orderd/internal, orderd/problem]
        services:
          files: ["**/internal/feed/*.go", "**/internal/webhooks/*.go", "**/internal/auth/*.go", "**/internal/limits/*.go",
                  "**/internal/leases/api/*.go", "!$test"]
          list-mode: lax
          deny: *orderd
          allow: [orderd/internal/httpapi, orderd/internal/commit, orderd/internal/events, orderd/internal/leases$, orderd/internal/store,
                  orderd/internal/access, orderd/internal/share, orderd/internal/pace, orderd/internal/yamlfile, orderd/kv, orderd/lockmgr, orderd/ratelimit, orderd/problem]
        httpapi:
          files: ["**/internal/httpapi/**", "!$test"]
          list-mode: lax
          deny: *orderd
          allow: [orderd/internal/commit, orderd/internal/events, orderd/internal/store, orderd/internal/access, orderd/internal/share, orderd/internal/pace, orderd/problem]
        commit:
          files: ["**/internal/commit/*.go", "!$test"]
          list-mode: lax
          deny: *orderd
          allow: [orderd/internal/events, orderd/internal/leases$, orderd/internal/store, orderd/internal/access, orderd/internal/share, orderd/internal/pace,
                  orderd/kv, orderd/lockmgr, orderd/problem]
        store:
          files: ["**/internal/events/*.go", "**/internal/leases/*.go", "**/internal/words/*.go", "**/internal/store/**", "!$test"]
          list-mode: lax
          deny: *orderd
          allow: [orderd/internal/store, orderd/internal/access, orderd/internal/share, orderd/internal/pace, orderd/kv, orderd/lockmgr, orderd/problem]
        rules:
          files: ["**/lockmgr/*.go", "**/ratelimit/*.go", "**/workflow/*.go", "**/kv/**", "!$test"]
          list-mode: lax
          deny: *orderd
          allow: [orderd/kv, orderd/internal/access, orderd/internal/yamlfile]
        leaves:
          files: ["**/problem/*.go", "**/internal/access/*.go", "**/internal/yamlfile/*.go", "**/internal/pace/*.go", "**/console/*.go",
                  "**/docs/*.go", "!$test"]
          deny: *orderd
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
