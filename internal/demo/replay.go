package demo

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/examples"
	"github.com/pillion-dev/pillion/internal/shop/variant"
)

// bug leaves every page as it should be.
const bug = "order fails with 500"

// Suite writes the example suite into a folder under out, and returns the options that replay its checkout.
func Suite(out string) (e2e.Options, error) {
	dir := filepath.Join(out, "demo-suite")
	files, err := fs.Sub(examples.Shop, "shop")
	if err == nil {
		err = os.RemoveAll(dir)
	}
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	return e2e.Options{Paths: []string{filepath.Join(dir, "checkout.test.yaml")}, Mode: "replay"}, err
}

// Break has the shop fail every order from now on, and its pages take no notice.
func (d *Demo) Break() {
	bugs := variant.Bugs(d.password)
	d.broken.Store(bugs[slices.IndexFunc(bugs, func(v variant.Variant) bool { return v.Name == bug })].Apply(d.shop))
}

func (d *Demo) serve(w http.ResponseWriter, r *http.Request) {
	if broken := d.broken.Load(); broken != nil {
		broken.ServeHTTP(w, r)
	} else {
		d.shop.ServeHTTP(w, r)
	}
}
