package e2e_test

import (
	"net/http"
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
)

func TestEachRowStartsInItsOwnSurroundings(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<script>navigator.geolocation.getCurrentPosition(({coords}) => $("output").append([
		innerWidth, matchMedia("(pointer: coarse)").matches, /Android.*Mobile/.test(navigator.userAgent), navigator.language,
		new Date().toISOString().slice(0, 13), matchMedia("(prefers-color-scheme: dark)").matches, coords.latitude,
		document.cookie, localStorage.tour].join(" ")))</script>`)
	r.write("pillion.suite.yaml", "display: 900x700\ncolor_scheme: dark\ngeolocation: {latitude: 52.5, longitude: 13.4}\ncookies: {consent: 'no'}")
	r.write("a.test.yaml", `
name: On a ${device}
each:
  - {device: phone, shows: 390 true true}
  - {device: tablet, shows: 820 true false}
device: ${device}
locale: de-DE
time_zone: Europe/Berlin
clock: 2031-01-31T09:00
cookies: {consent: "yes"}
local_storage: {tour: {seen: "${today}"}}
steps:
  - expect: '${shows} de-DE 2031-01-31T08 true 52.5 consent=yes {"seen":"2031-01-31"}'`)
	holds(t, r.run(e2e.Options{}, report.Passed, report.Passed).Tests[1].Name, "On a tablet")
}

func TestTheEndOfATestFindsWhatItsStepsCouldNot(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.app.Handle("/down", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Oops", http.StatusInternalServerError) })
	r.show("/", `<button onclick="post('/api/metrics?status=500'); fetch('/api/rates').then((r) => r.text()).then(say)">Load</button>`)
	r.write("rates.json", `{"usd": 2}`)
	r.write("a.test.yaml", `writes: {ignore: POST /api/metrics}
steps:
  - {mock: /api/rates, file: rates.json}
  - mock: /api/rate
  - click: Load
  - expect: usd`)
	r.write("b.test.yaml", "url: /down\nsteps: [{expect: {no_text: Sold out}}]")
	r.app.Handle("/stuck", func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	r.show("/save", `<button onclick="fetch('/stuck', {method: 'POST'}); say('Saved')">Save</button>`)
	r.write("c.test.yaml", "url: /save\nstep_timeout: 3s\nsteps: [{click: Save}, {expect: Saved}]")
	printed := r.run(e2e.Options{}, report.Failed, report.Failed, report.Failed).printed
	holds(t, printed, "a.test.yaml:4", "this mock was never used", "GET /api/rates", "GET /down with status 500", "still waiting for POST /stuck")
}
