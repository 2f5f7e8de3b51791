package e2e_test

import (
	"flag"
	"fmt"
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
	"github.com/pillion-dev/pillion/internal/shop/variant"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	examples     = "../examples/shop"
	shopPassword = "fired-at-1200"
)

var update = flag.Bool("update", false, "write the example suite's recordings and the schema anew")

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

// TestExampleRecordings replays the committed recordings, and then makes them anew with a scripted model and replays those.
func TestExampleRecordings(t *testing.T) {
	t.Parallel()
	r := shopRig(t, shop.New(shopPassword))
	if !*update {
		r.dir = t.TempDir()
		st.Check(t, os.CopyFS(r.dir, os.DirFS(examples)))
	}
	allPass := slices.Repeat([]report.Status{report.Passed}, 5)
	r.run(e2e.Options{Mode: "replay", Workers: 1}, allPass...)
	r.script(
		clicksIn("Add to cart", "Moss bowl"), clicksIn("Add to cart", "Rust mug"), clicks("Cart"), done,
		clicksIn("Quantity", "Moss bowl", fakemodel.Press("ctrl", "a"), fakemodel.Type("3"), fakemodel.Press("Enter")), clicksIn("Remove", "Rust mug"), done,
		clicksIn("Add to cart", "Blue mug"), clicks("Cart"), clicks("Go to checkout"), done,
		order, clicks("Shipping"), clicks("Express"), clicks("Wrap as a gift"), clicks("Place order"), clicks("OK"), done,
	)
	r.run(e2e.Options{Mode: "record", Workers: 1, Names: []string{"cart", "mug"}}, report.Passed, report.Passed)
	r.script()
	r.run(e2e.Options{Mode: "replay", Workers: 1}, allPass...)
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

// trial replays the example suite against each variant, and returns how many it passed on.
func trial(b *testing.B, variants []variant.Variant, want report.Status) (passed int) {
	for _, v := range variants {
		changed := v.Apply(shop.New(shopPassword))
		r := shopRig(b, changed)
		got := r.try(e2e.Options{Mode: "replay", StepTimeout: 4 * time.Second})
		st.Check(b, r.sessions.Close())
		if !changed.Applied() || len(r.requests()) > 0 {
			b.Errorf("%s: the switch did not fit the shop, or the model was asked", v.Name)
		}
		why := ""
		if i := slices.IndexFunc(got.Tests, func(t report.Test) bool { return t.Status.Bad() }); i >= 0 {
			why = got.Tests[i].Notable()[0].Failure.Message
		}
		if got.Verdict() == report.Passed {
			passed++
		}
		fmt.Printf("%-5t %-40s %s %s\n", got.Verdict() == want, v.Name, got.Verdict(), why)
	}
	return passed
}

func BenchmarkSeededBugs(b *testing.B) {
	bugs := variant.Bugs(shopPassword)
	for b.Loop() {
		b.ReportMetric(float64(trial(b, bugs, report.Failed)), "missed")
	}
	b.ReportMetric(float64(len(bugs)), "bugs")
	b.ReportMetric(float64(len(slices.DeleteFunc(bugs, func(v variant.Variant) bool { return !v.Invisible }))), "invisible")
}

func BenchmarkHarmlessChanges(b *testing.B) {
	changes := variant.Harmless()
	for b.Loop() {
		b.ReportMetric(float64(trial(b, changes, report.Passed)), "replayed")
	}
	b.ReportMetric(float64(len(changes)), "changes")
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
	r.dir = b.TempDir()
	st.Check(b, os.CopyFS(r.dir, os.DirFS(examples)))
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
