package e2e_test

import (
	"flag"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/shop"
	"github.com/pillion-dev/pillion/internal/shop/variant"
)

var allVariants = flag.Bool("variants", false, "replay the whole example suite against every variant of the shop, which takes some minutes")

// quickVariants are tried in every run, each with the one test that it bears on. There is one of each kind.
var quickVariants = map[string]string{
	"order sent twice": "mug", "address dropped": "mug", "wrong product": "mug", "order answered with an error in a 201": "mug",
	"cart emptied on the way": "mug", "removal never sent": "cart", "wrong quantity": "cart",

	"a new product": "cart", "times on cards": "cart", "an extra field": "mug", "a heartbeat": "mug", "expiring tokens": "mug",
}

// TestTheShopsVariants records the example suite, and replays it with no model on a shop with a seeded bug or a harmless change.
func TestTheShopsVariants(t *testing.T) {
	t.Parallel()
	var current atomic.Pointer[variant.Shop]
	current.Store(variant.Variant{}.Apply(shop.New(shopPassword)))
	r := shopRig(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { current.Load().ServeHTTP(w, request) }))
	recordExamples(r)
	bugs, tried := variant.Bugs(shopPassword), 0
	for i, v := range slices.Concat(bugs, variant.Harmless()) {
		options := e2e.Options{Mode: "replay", Workers: 1, FailFast: true}
		if test, quick := quickVariants[v.Name]; !*allVariants && !quick {
			continue
		} else if !*allVariants {
			options.Names = []string{test}
		}
		want := report.Passed
		if i < len(bugs) || v.NeedsHeal {
			want, options.StepTimeout = report.Failed, 2*time.Second
		}
		current.Store(v.Apply(shop.New(shopPassword)))
		got := r.try(options)
		tried++
		// A switch that did not fit the shop proves nothing.
		if got.Verdict() != want || !current.Load().Applied() || len(r.requests()) > 0 {
			t.Errorf("%s: the suite %s, and the switch fitted: %t\n%s", v.Name, got.Verdict(), current.Load().Applied(), got.printed)
		}
	}
	if t.Logf("%d variants were tried", tried); tried < len(quickVariants) {
		t.Error("a quick variant is not among the shop's")
	}
}
