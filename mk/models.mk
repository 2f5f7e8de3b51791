.PHONY: bench-mcp real-model

bench: bench-mcp

bench-mcp: build browser bin/shop bench/mcp/node_modules ## Compare the MCP server with Playwright's, and try it on real peers (needs Node)
	node bench/mcp/compare.mjs
	node bench/mcp/interop.mjs

bench/mcp/node_modules: bench/mcp/package-lock.json
	cd bench/mcp && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

real-model: build browser bin/shop ## Have MODEL, served at OPENAI_BASE_URL, record ten short steps, and replay them (needs gitea)
	bench/model/run.sh
