package origin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/origin"
)

func TestOf(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Shop.Example:443/cart?x=1":             "https://shop.example",
		"localhost:3000/a":                              "http://localhost:3000",
		"http://ada:sesame@app:80":                      "http://app",
		"http://app:443":                                "http://app:443",
		"http://[::1]:80/":                              "http://[::1]",
		"wss://shop.example/live":                       "https://shop.example",
		"http://app/?q=" + strings.Repeat("x", 100_000): "http://app",
		"about:blank":                                   "",
		"data:text/html,hello":                          "",
		"":                                              "",
	} {
		if got := origin.Of(address); got != want {
			t.Errorf("%.40s: got %q, want %q", address, got, want)
		}
	}
}

func TestWhatBelongsToTheApp(t *testing.T) {
	named := map[string]string{"api": "https://api.example:443/v1"}
	for _, c := range []struct {
		start, address, place string
		ours, trusted         bool
	}{
		{"http://app:3000/shop", "http://app:3000", "", true, true},
		{"http://app:3000", "http://app:8080", "", true, true},
		{"http://app:3000", "https://app", "", true, true},
		{"https://shop.example", "http://shop.example", "", true, false},
		{"https://shop.example", "https://shop.example.other.test", "shop.example.other.test", false, false},
		{"https://shop.example", "https://cdn.shop.example", "cdn.shop.example", false, false},
		{"https://shop.example", "https://api.example", "api", true, true},
		{"https://shop.example", "https://api.example:8443", "api.example", false, false},
		{"http://null", "null", "", true, false},
		{"", "http://app", "app", false, false},
		{"", "", "", false, false},
		{"about:blank", "about://", "", false, false},
	} {
		app := origin.App{Start: c.start, Origins: named}
		if place, ours := app.Place(c.address); place != c.place || ours != c.ours || app.Trusts(c.address) != c.trusted {
			t.Errorf("%q from %q: place %q, ours %v, trusted %v", c.address, c.start, place, ours, app.Trusts(c.address))
		}
	}
	if got := (origin.App{Start: "app", Origins: named}).HostPorts(); !slices.Equal(got, []string{"api.example:443", "app:80"}) {
		t.Errorf("the hosts are %v", got)
	}
}
