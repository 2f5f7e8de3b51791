package e2e_test

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/shop"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	examples     = "../examples/shop"
	shopPassword = "fired-at-1200"
)

var update = flag.Bool("update", false, "write the sample recording and the schema anew")

// shopRig runs the example suite against a shop.
func shopRig(t testing.TB, handler http.Handler) *rig {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	r := newRig(t, func(c *session.Config) {
		c.URL, c.Settings.Display = server.URL, actions.Size{Width: 1280, Height: 800}
		st.Check(t, c.Secrets.Add(secret.Secret{Name: "SHOP_PASSWORD", Value: shopPassword}))
	})
	r.dir = examples
	return r
}

// order does the checkout as a model would, with the address and the day that its task names.
func order(r *rig) fakemodel.Reply {
	asked := r.requests()
	task := regexp.MustCompile(`to (.*) on (\S+)`).FindStringSubmatch(asked[len(asked)-1].Task)
	day := st.Must(time.Parse(time.DateOnly, task[2]))
	date := r.find(browser.Query{Text: "Delivery date"}).Box
	return clicks("Address", fakemodel.Type(task[1]), fakemodel.Click(date.Min.X+20, date.Min.Y+20), fakemodel.Type(day.Format("01022006")))(r)
}

// recordExamples has a scripted model record the example suite, in a copy of it.
func recordExamples(r *rig) {
	r.dir = r.t.TempDir()
	st.Check(r.t, os.CopyFS(r.dir, os.DirFS(examples)))
	r.script(
		clicksIn("Add to cart", "Moss bowl"), clicksIn("Add to cart", "Rust mug"), clicks("Cart"), done,
		clicksIn("Quantity", "Moss bowl", fakemodel.Press("ctrl", "a"), fakemodel.Type("3"), fakemodel.Press("Enter")), clicksIn("Remove", "Rust mug"), done,
		clicksIn("Add to cart", "Blue mug"), clicks("Cart"), clicks("Go to checkout"), done,
		order, clicks("Shipping"), clicks("Express"), clicks("Wrap as a gift"), clicks("Place order"), clicks("OK"), done,
	)
	r.run(e2e.Options{Mode: "record", Workers: 1, Names: []string{"cart", "mug"}}, report.Passed, report.Passed)
	r.script()
}

// The committed recordings are of version 1, as those of the first release's users are.
func TestExampleRecordings(t *testing.T) {
	t.Parallel()
	shopRig(t, shop.New(shopPassword)).run(e2e.Options{Mode: "replay", Workers: 1}, slices.Repeat([]report.Status{report.Passed}, 5)...)
}

func TestTheSchemaIsCurrent(t *testing.T) {
	const path = "../docs/test.schema.json"
	if *update {
		st.Check(t, os.WriteFile(path, spec.Schema(), 0o644))
	}
	if string(st.Must(os.ReadFile(path))) != string(spec.Schema()) {
		t.Error("run go test ./e2e -run Schema -update")
	}
}

const exactCheckout = `as: ada
vars:
  address: 1 ${unique} Street
  day: ${today+7d}
before: [{http: DELETE /api/cart}]
steps:
  - {click: Add to cart, in: Blue mug}
  - click: Cart
  - click: Go to checkout
  - expect: 1 × Blue mug
  - fill:
      Address: ${address}
      Delivery date: ${day}
  - select: {Shipping: Express}
  - check: Wrap as a gift
  - click: Place order
  - dialog: accept
  - expect: Order confirmed`

// BenchmarkReplayAgainstExactSteps compares the checkout's do steps with the exact steps that do the same, in turns.
func BenchmarkReplayAgainstExactSteps(b *testing.B) {
	const rounds = 15
	r := shopRig(b, shop.New(shopPassword))
	recordExamples(r)
	r.write("exact.test.yaml", "name: An exact mug\n"+exactCheckout)
	for b.Loop() {
		got := r.run(e2e.Options{Mode: "replay", Workers: 1, Repeat: rounds, Names: []string{"mug"}}, slices.Repeat([]report.Status{report.Passed}, 2*rounds)...)
		var times [2][]float64
		for i, test := range got.Tests {
			var sum time.Duration
			for _, step := range test.Steps() {
				if step.Verb == "do" || step.Note == "" && !slices.Contains([]string{"http", "expect", "save"}, step.Verb) {
					sum += time.Duration(step.Duration)
				}
			}
			times[i%2] = append(times[i%2], sum.Seconds()*1000)
		}
		replayed, exact := slices.Sorted(slices.Values(times[0]))[rounds/2], slices.Sorted(slices.Values(times[1]))[rounds/2]
		b.ReportMetric(replayed, "replayed-ms")
		b.ReportMetric(exact, "exact-ms")
		b.ReportMetric(replayed/exact, "ratio")
	}
}
