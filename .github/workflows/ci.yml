name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, because .ci/run installs Debian's PostgreSQL, Redis, memcached and Chromium.
    container: golang:1.26-bookworm
    timeout-minutes: 60
    env:
      # The checkout belongs to another user than the container's, so git will not describe it.
      GOFLAGS: -buildvcs=false
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash .ci/run
