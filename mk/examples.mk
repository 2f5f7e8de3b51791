.PHONY: examples

examples: browser node_modules ## Run the examples in docs/api.md (needs curl, jq, Python and Node)
	go test -tags examples -run '^TestDocExamples$$' ./cmd/pillion
