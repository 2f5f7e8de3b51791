//go:build axe

package ui_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/web/ui"
)

// withAxe serves the dashboard with axe-core in its page.
func withAxe(t *testing.T, server *pillion.Server) *proxy {
	page, err := fs.ReadFile(ui.Files(), "index.html")
	st.Check(t, err)
	p := startProxy(t, server)
	p.mux.HandleFunc(prefix+"/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Replace(string(page), "</head>", `<script src="axe.js"></script><script src="audit.js"></script>`, 1))
	})
	for name, path := range map[string]string{"axe.js": "../../node_modules/axe-core/axe.min.js", "audit.js": "testdata/audit.js"} {
		p.mux.HandleFunc(prefix+"/"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
	}
	return p
}

func (v *viewer) audit(state string) {
	v.t.Helper()
	v.picture(strings.NewReplacer("/", "-", " ", "-").Replace(v.t.Name() + " " + state))
	before := len(v.console.String())
	v.press("F9")
	eventually(v.t, func() error { return contains(v.console.String()[before:], "axe: done") })
	for line := range strings.Lines(v.console.String()[before:]) {
		if strings.HasPrefix(line, "axe: violation") {
			v.t.Errorf("%s: %s", state, line)
		}
	}
}

func TestAxe(t *testing.T) {
	t.Parallel()
	for _, settings := range []browser.Settings{
		{Display: laptop, ColorScheme: "light"}, {Display: laptop, ColorScheme: "dark"}, {Display: phone, ColorScheme: "light"},
	} {
		t.Run(fmt.Sprint(settings.Display, " ", settings.ColorScheme), func(t *testing.T) {
			auditLive(t, settings)
			auditStored(t, settings)
			auditSuite(t, settings)
		})
	}
}

func auditLive(t *testing.T, settings browser.Settings) {
	s := startSidecar(t)
	proxy := withAxe(t, s.server)
	v := open(t, proxy.base+"/", settings)
	v.see("needs its token")
	v.audit("locked")
	v.do(actions.Action{Kind: actions.Goto, URL: proxy.link(s.server.Link(""))})
	v.see("No sessions yet")
	v.click(css("summary"))
	v.audit("empty home")
	s.start("Launch it")
	s.replies <- fakemodel.Act(pressButton).Flagged("This may cost money.")
	v.see("Needs approval")
	v.audit("wall")
	v.click(css(".tile"))
	v.see("This may cost money.")
	v.audit("approval")
	v.click(button("Take over"))
	v.see("You have the mouse and keys")
	v.audit("taken over")
}

func auditStored(t *testing.T, settings browser.Settings) {
	dir := t.TempDir()
	everything(t, dir, "Some text")
	begin(t, dir, "Another").end("passed")
	server := view(t, dir)
	v := open(t, withAxe(t, server).link(server.Link("")), settings)
	v.see("Gave up")
	v.audit("history")
	v.click(browser.Query{Role: "link", Text: "Some text"})
	v.see("Session ended", "Nearest")
	v.audit("a failure")
	v.do(fakemodel.Press("End"), fakemodel.Press("ArrowLeft"))
	v.see("Waited for")
	v.audit("an action")
	for _, tab := range []string{"Console", "Network", "Usage"} {
		v.click(browser.Query{Role: "tab", Text: tab})
		v.one(browser.Query{CSS: "[aria-selected=true]", Text: tab})
		v.audit(tab)
	}
	v.press("?")
	v.audit("shortcuts")
}

func auditSuite(t *testing.T, settings browser.Settings) {
	s := startSidecar(t)
	f := s.heal()
	f.write("b.test.yaml", "steps: [{click: Launch}, {expect: Landed, timeout: 1ms}]")
	watcher := st.Must(s.pillion.Watch())
	v := open(t, withAxe(t, watcher).link(watcher.Link("")), settings)
	v.click(button("Review"))
	v.see("It gains")
	v.audit("review")
	v.press("Escape")

	runSuite(t, s.pillion, e2e.Options{Paths: []string{f.path("b.test.yaml")}, Hold: true})
	v.see("1 waiting for you")
	v.audit("suite")
	v.click(testRow(1))
	v.see("The last step sent")
	v.fill("A step to try", "{expect: Lunch, timeout: 1ms}\n")
	v.see(`"Lunch" is not on the page`)
	v.audit("editor")
}
