package ui_test

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/shop"
	"github.com/pillion-dev/pillion/internal/shop/variant"
	"github.com/pillion-dev/pillion/internal/trace"
)

const shopPassword = "kiln-and-glaze"

// startShop returns a Pillion without a model, beside the shop with a seeded bug.
func startShop(t *testing.T, out, bug string) *pillion.Pillion {
	bugs := variant.Bugs(shopPassword)
	i := slices.IndexFunc(bugs, func(v variant.Variant) bool { return v.Name == bug })
	app := httptest.NewServer(bugs[i].Apply(shop.New(shopPassword)))
	t.Cleanup(app.Close)
	config := pillion.Config{URL: app.URL, Out: out}
	config.Chrome, config.Addr = browsertest.Options().Path, "127.0.0.1:0"
	p := st.Must(pillion.New(config))
	t.Cleanup(func() { st.Check(t, p.Close()) })
	return p
}

// imageBetween names the last picture that was taken between the presses of two targets.
func imageBetween(t *testing.T, out, first, second string) (image string) {
	for _, stored := range st.Must(trace.NewStore(out).List()) {
		var pressed string
		for event, err := range trace.Events(trace.Lines(stored.Dir, 0)) {
			st.Must(event, err)
			if action, ok := event.Body.(trace.ActionStarted); ok && action.Target != nil {
				if pressed == first && action.Target.Name == second && image != "" {
					return image
				}
				pressed, image = action.Target.Name, ""
			} else if shot, ok := event.Body.(trace.Screenshot); ok {
				image = shot.Image
			}
		}
	}
	t.Fatalf("no picture was taken between %s and %s", first, second)
	return ""
}

func TestRecordingInTheDashboard(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := newFolder(t, map[string]string{"a.test.yaml": "# Kept.\nsteps:\n  - expect: Launch # and this\n"})
	link, report := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.path("a.test.yaml")}, Edit: true})
	v, steps := openOnLaptop(t, link), css(".steps")
	v.click(testRow(1))
	v.await(status, "You have control")
	v.use(appName)
	v.do(fakemodel.Type("Ada"), fakemodel.Press("Tab"), fakemodel.Type("hunter2!"))
	v.await(steps, "fill: Name: Ada Password: ${PASSWORD}")
	s.received.await(t, "password=hunter2!;")
	v.use(appButton)
	// The keys have sent writes too, and those are on offer until the click has become a step.
	v.await(steps, "click: Launch")
	s.received.await(t, "click button;")
	v.await(css(".offers"), "POST /received")
	v.click(browser.Query{CSS: ".offers > button"})
	v.await(css(".step.good:nth-child(4)"), "expect: {request: POST /received")
	v.click(css(".step:nth-child(4) [aria-label='Delete this step']"))
	v.count(css(".step"), 3)

	v.fill("A step to try", "type: "+time.Now().AddDate(0, 0, 7).Format(time.DateOnly))
	v.click(button("Add"))
	v.click(css(".advice button"))
	v.await(steps, "type: ${today+")
	v.click(css(".step:nth-child(4) [aria-label='Delete this step']"))
	v.count(css(".step"), 3)

	v.click(button("Expect"))
	v.see("Click what you expect")
	v.use(appName)
	v.await(css(".offers"), "Its value")
	v.picture("pointing")
	v.click(css(".offers > button:first-of-type"))
	v.count(css(".step"), 4)
	v.click(button("Save and run"))
	v.await(css(".run"), "Passed")
	v.count(css(".step.good"), 4)
	v.see("Later runs need PASSWORD in the environment")
	const want = `# Kept.
secrets: [PASSWORD]
steps:
  - expect: Launch # and this
  - fill:
      Name: Ada
      Password: ${PASSWORD}
  - click: Launch
  - expect: {field: Name, value: Ada}
`
	if diff := cmp.Diff(want, f.read("a.test.yaml")); diff != "" {
		t.Error(diff)
	}
	if got := strings.Count(s.received.String(), "password=hunter2!;"); got != 2 {
		t.Errorf("the page got the password %d times, and not once from the person and once from the run", got)
	}
	v.click(button("Finish"))
	if got := report().Results[0].Status; got != e2e.Passed {
		t.Errorf("the recording ended as %s", got)
	}
}

const checkout = `name: Buy a mug
step_timeout: 2s
steps:
  - fill: {Email: ada@example.test, Password: ` + shopPassword + `}
  - click: Sign in
  - click: Add to cart
    in: Blue mug
  - goto: /checkout
  - fill: {Address: 1 Main St, Delivery date: 2031-01-31}
  - click: Shipping
  - click: Express
  - click: Place order
  - dialog: accept
  - expect: {request: POST /api/orders, body: {gift: true}}
`

func TestAFailureExplainsItself(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	p := startShop(t, out, "order answered with an error in a 201")
	f := newFolder(t, map[string]string{"a.test.yaml": checkout, "b.test.yaml": "steps: [{click: Sign inn, timeout: 1ms}, {expect: Hello}]"})
	link, report := runSuite(t, p, e2e.Options{Paths: []string{f.dir}})
	report()
	v := openOnLaptop(t, link)
	v.see("2 failed")
	v.picture("suite")
	v.click(testRow(1))
	v.await(selected, "POST /api/orders")
	v.inView(".failure :is(h2, dd)", "a.test.yaml:14", "POST /api/orders → 201", "1 Main St", `"error": "payment declined"`)
	v.picture("failure")

	v.click(browser.Query{Role: "tab", Text: "Network"})
	v.click(css(".entry.bad summary"))
	v.await(css(".entry.bad"), `"address": "1 Main St"`)
	v.await(css(".entry.bad"), `"error": "payment declined"`)

	// The option was on the screen only once its list was open.
	v.click(browser.Query{CSS: ".line:not(.heading)", Text: "Click Express"})
	v.await(selected, "Click Express")
	v.one(css(".mark .dot"))
	v.one(css(".screen > img[src*='" + imageBetween(t, out, "Shipping", "Express") + "']"))
	v.picture("mark")

	v.home()
	v.click(testRow(2))
	v.inView(".failure :is(h2, dd)", `"Sign inn" is not on the page`, `"Sign in"`)
}
