package page

import "testing"

func TestAddressFits(t *testing.T) {
	const site = "http://app.test"
	for _, c := range []struct {
		pattern, address string
		fits             bool
	}{
		{"/cart", "/cart/?a=1#top", true},
		{"/cart", "/cart/7", false},
		{"/orders/*", "/orders/7", true},
		{"/orders/*", "/orders/", false},
		{"**/7", "/a/b/7", true},
		{"/café au lait", "/caf%C3%A9%20au%20lait", true},
		{"http://other.test/cart", "/cart", false},
		{"cart", "/store/cart", true},
		{"cart", "/cart", false},
		{"?q=red cup", "/?page=2&q=red+cup", true},
		{"?tag=a&tag=b", "/?tag=a", false},
		{"?off=50%", "/?off=10%25", false},
		{"?off=50%", "/?off=50%25", true},
		{"/go?to=http://x", "/go?to=http://x", true},
		{"/#/inbox", "/#/inbox?page=2", true},
		{"/#/inbox?page=2", "/#/inbox?sort=new&page=2", true},
		{"/#/inbox?page=3", "/#/inbox?page=2", false},
		{"#/inbox/*", "/store/#/inbox/7", true},
		{"/#/inbox", "/#/sent", false},
		{"/#/", "/#/inbox", false},
		{"/#", "/#top", false},
	} {
		if addressFits(site+"/store/", c.pattern, site+c.address) != c.fits {
			t.Errorf("%s against %s: fits is not %v", c.pattern, c.address, c.fits)
		}
	}
}
