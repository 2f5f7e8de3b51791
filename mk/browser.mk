.PHONY: bench-browser

bench: bench-browser

bench-browser: build browser bench/node_modules ## Measure the browser beside Playwright (needs Node)
	node bench/browser.mjs

bench/node_modules: bench/package-lock.json
	cd bench && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
