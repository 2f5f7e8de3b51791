.PHONY: image-test deploy-check soak dist

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
COMPOSE ?= docker compose
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

image-test: ## Build the image and run the example suite in it (needs Docker, or root and buildah)
	VERSION=$(VERSION) tools/image/test.sh

deploy-check: ## Check the files in examples/deploy (needs Compose and actionlint)
	$(COMPOSE) -f examples/deploy/compose.yaml --profile test config --quiet
	actionlint examples/deploy/github-actions.yaml
	go -C tools/manifests test -count 1 .

soak: build browser ## Look for leaks and hangs under load and faults (Linux; TRIALS=name runs some)
	go test -tags soak -count 1 -v -timeout 4h -run '$(TRIALS)' ./tools/soak

dist: ## Build the release archives and their checksums in dist/
	tools/dist.sh $(VERSION) $(PLATFORMS)
