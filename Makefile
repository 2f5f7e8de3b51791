# build, demo and test need only Go. lint, axe and bundles also need Node 20 or later.

# The race detector needs a C compiler, which a machine with only Go and make lacks.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: help build demo test lint axe bundles bench browser

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-19s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/pillion
	go build -o bin/pillion ./cmd/pillion

demo: build browser ## Watch a task run on the built-in shop
	bin/pillion demo

test: browser ## Run every test, in a real browser
	go test $(RACE) -timeout 20m ./...

lint: node_modules bin/golangci-lint ## Run golangci-lint, Biome and tsc, and check that the bundles are current
	npm run --silent check
	bin/golangci-lint run

axe: node_modules browser ## Check the dashboard's accessibility with axe-core
	go test -tags axe -run Axe ./web/ui

bundles: node_modules ## Rebuild the dashboard and the page scripts
	npm run --silent build

bench: browser ## Measure the speed figures in docs/performance.md
	go test -p 1 -timeout 1h -run '^$$' -bench . ./...

browser:
	@go run ./tools/getbrowser

bin/golangci-lint: Makefile
	GOFLAGS= GOBIN=$(CURDIR)/bin go install -gcflags='all=-l -dwarf=false' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

-include mk/*.mk
