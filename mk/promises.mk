.PHONY: promise

promise: ## Add new Go names, routes and flags to the lists in api/
	PILLION_PROMISE=1 go test -count=1 -run 'TestGoAPI|TestPromised' ./internal/contract ./cmd/pillion
