.PHONY: examples

examples: browser node_modules ## Run the commands and clients in the docs (needs curl, jq, Python and Node)
	go test -tags examples -run '^TestExample' ./cmd/pillion
