package e2e_test

import (
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
)

func TestNoiseHidesNoError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<button onclick="for (let n = 0; n < 12000; n++) console.log(n); console.error('out of ink')">Print</button>
		<button onclick="setTimeout(() => { for (let n = 0; n < 10; n++) post('/bulk', 'x'.repeat(250000)); }); missing()">Crash</button>`)
	r.write("a.test.yaml", "steps: [{click: Print}, {expect: {no_console_errors: true}}]")
	r.write("b.test.yaml", "steps: [{click: Crash}, {expect: Crash}]")
	holds(t, r.run(e2e.Options{}, report.Failed, report.Failed).printed, "out of ink", "missing is not defined")
}

func TestScreenshots(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	page := func(colour string) string {
		return `<main style="background: ` + colour + `">Total <time style="display: inline-block; width: 200px"></time></main><script>$("time").append(Math.random())</script>`
	}
	r.show("/", page("white"))
	r.write("a.test.yaml", "steps:\n  - expect: {screenshot: total, region: {role: main}, mask: {css: time}, tolerance: 0.1%, timeout: 300ms}")
	holds(t, r.run(e2e.Options{}, report.Failed).printed, "no baseline", "--update-screenshots")
	r.write("a.test.yaml", strings.Replace(r.read("a.test.yaml"), "300ms", "30s", 1))
	holds(t, r.run(e2e.Options{UpdateScreenshots: true}, report.Passed).printed, "a.screenshots/total.png")
	r.run(e2e.Options{}, report.Passed)
	r.show("/", page("red"))
	r.write("a.test.yaml", strings.Replace(r.read("a.test.yaml"), "30s", "1ms", 1))
	holds(t, r.run(e2e.Options{}, report.Failed).printed, "differs from its baseline", "Difference")
}
