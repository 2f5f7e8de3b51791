.PHONY: example-gitea example-jupyterlab example-tiddlywiki example-node-red

RUNS ?= 1

example-gitea: FLAGS = --files examples/gitea/files
example-gitea: ## Replay the suite for Gitea, RUNS times on a fresh one (needs gitea on PATH)
example-jupyterlab: ## The same for JupyterLab (needs jupyter-lab)
example-tiddlywiki: ## The same for TiddlyWiki (needs tiddlywiki)
example-node-red: ## The same for Node-RED (needs node-red)

example-gitea example-jupyterlab example-tiddlywiki example-node-red: example-%: build browser
	@failed=0; for run in $$(seq $(RUNS)); do \
		examples/$*/with-$* bin/pillion test --mode replay $(FLAGS) examples/$* || failed=$$((failed + 1)); \
	done; echo "$$failed of $(RUNS) runs failed"; [ $$failed = 0 ]
