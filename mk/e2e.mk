.PHONY: example-suite bench-suite bench-steady bin/shop

bin/shop:
	go build -o $@ ./tools/shop

example-suite: build browser bin/shop ## Replay examples/shop against the shop, with no key
	tools/example-suite.sh

bench: bench-suite bench-steady

bench-suite: build browser bin/shop bench/node_modules ## Time three suites beside @playwright/test (needs Node and gitea)
	node bench/e2e/suite.mjs speed

bench-steady: build browser bin/shop bench/node_modules ## Replay the example suite 200 times with a core kept busy
	node bench/e2e/suite.mjs steady
