.PHONY: widgets

WIDGET_APP = e2e/widgets/testdata/app

widgets: browser $(WIDGET_APP)/node_modules ## Run exact steps on real component libraries (needs Node)
	cd $(WIDGET_APP) && node build.js
	go test -tags widgets -count 1 ./e2e/widgets

$(WIDGET_APP)/node_modules: $(WIDGET_APP)/package-lock.json
	cd $(WIDGET_APP) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
