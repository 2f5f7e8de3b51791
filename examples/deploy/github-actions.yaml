# Runs your suite in four shards and joins their reports. Copy it to .github/workflows/ in your app's repository,
# and change the three marked places. Pillion uses the Chrome that the runner comes with.
name: Browser tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  PILLION_REPOSITORY: pillion-dev/pillion # change: where your clone of Pillion comes from

jobs:
  pillion:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ env.PILLION_REPOSITORY }}
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: CGO_ENABLED=0 go build -o pillion ./cmd/pillion
      - uses: actions/upload-artifact@v7
        with:
          name: pillion
          path: pillion
          overwrite: true

  test:
    needs: pillion
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          name: pillion
          path: ${{ runner.temp }}
      - name: Start the app
        run: docker compose up --detach # change: however your app starts
      - name: Run shard ${{ matrix.shard }}
        env:
          PILLION_URL: http://localhost:3000 # change: where it listens. Your tests' secrets go here too
        run: |
          sudo install "$RUNNER_TEMP/pillion" /usr/local/bin/
          pillion test --app-wait 2m --out pillion-out --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: pillion-out
          overwrite: true

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: pillion
          path: ${{ runner.temp }}
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: results/shards
      - name: Join the reports, and fail if a test failed or a shard is missing
        run: |
          sudo install "$RUNNER_TEMP/pillion" /usr/local/bin/
          pillion report merge results/shards --out results/report --junit results/junit.xml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: results
          overwrite: true
