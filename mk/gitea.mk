.PHONY: example-gitea

example-gitea: build browser ## Replay the suite for Gitea on a fresh instance (needs gitea on PATH)
	examples/gitea/with-gitea sh -c 'bin/pillion test --mode replay --url "$$GITEA_URL" --files examples/gitea/files examples/gitea'
