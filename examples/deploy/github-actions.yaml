# Runs the example suite in four shards and joins their reports. Copy it to .github/workflows/.
name: Browser tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - name: Run shard ${{ matrix.shard }}
        run: |
          mkdir out
          docker compose -f examples/deploy/compose.yaml run --rm \
            --user "$(id -u)" --volume "$PWD/out:/results" \
            suite test --mode replay --out /results --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: out
          overwrite: true

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: results/shards
      - name: Join the reports, and fail if a test failed or a shard is missing
        run: go run ./cmd/pillion report merge results/shards --out results/report --junit results/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: results
          overwrite: true
