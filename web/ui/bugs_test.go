package ui_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestTheDashboardAndTheReportShowTheCauseOfASeededBug(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", shopPassword)
	for bug, want := range map[string]struct{ line, cause string }{
		"script throws":         {"Add one blue mug", "missing is not defined"},
		"item sent again later": {"Add one blue mug", "POST /api/cart/items"},
		"gift not stored":       {"GET /api/orders", "gift: false"},
	} {
		t.Run(bug, func(t *testing.T) {
			out, f := t.TempDir(), newFolder(t, nil)
			st.Check(t, os.CopyFS(f.dir, os.DirFS("../../examples/shop")))
			link, report := runSuite(t, startShop(t, out, bug), e2e.Options{Paths: []string{f.path("checkout.test.yaml")}, Mode: "replay"})
			report()
			v := openOnLaptop(t, link)
			v.click(testRow(1))
			v.await(css(".line.bad[aria-current]"), want.line)
			v.inView(".failure :is(h2, dd)", want.cause)
			v.picture(bug)

			files := httptest.NewServer(http.FileServer(http.Dir(out)))
			defer files.Close()
			page := files.URL + "/report.html"
			openOnLaptop(t, page).inView(".step.failed :is(.line, .message, dd, td)", want.line, want.cause)
			narrow := open(t, page, browser.Settings{Display: phone})
			narrow.see(want.cause)
			narrow.fits("summary > *, .line > *, dd, td, img, a")
			narrow.picture(bug + " report")
		})
	}
}
