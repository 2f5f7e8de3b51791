package session

import (
	"testing"

	"github.com/pillion-dev/pillion/internal/secret"
)

func TestWhereASecretMayGo(t *testing.T) {
	card := secret.Secret{Name: "CARD", Origins: []string{"https://pay.example"}}
	named := map[string]string{"api": "https://api.example:443/v1"}
	for _, c := range []struct {
		start, origin string
		want          bool
	}{
		{"http://app:3000/shop", "http://app:3000", true},
		{"http://app:3000", "http://app:8080", true},
		{"http://app:3000", "https://app", true},
		{"https://shop.example", "http://shop.example", false},
		{"https://shop.example", "https://shop.example.evil.test", false},
		{"https://shop.example", "https://cdn.shop.example", false},
		{"https://shop.example", "https://api.example", true},
		{"https://shop.example", "https://api.example:8443", false},
		{"https://shop.example", "https://pay.example", true},
		{"http://null", "null", false},
		{"", "", false},
		{"about:blank", "about://", false},
	} {
		if got := newApp(c.start, named).permits(card, c.origin); got != c.want {
			t.Errorf("from %q into %q: %v", c.start, c.origin, got)
		}
	}
	if newApp("http://app", nil).mayHave([]secret.Secret{card, {Name: "PASSWORD"}}, "https://pay.example") {
		t.Error("one secret's origin was granted to another")
	}
}

func TestWhichCookiesAreHidden(t *testing.T) {
	for value, want := range map[string]bool{
		"abcdef0123456789": true, "s%3Aj8Kq.Zx%2FaB91kLmn0": true, "/9xKq+Zm2aB91kLmn0==": true, "Bearer eyJhbGciOi.e30.x": true,
		"english": false, "ada%40example.test": false, "/checkout/step-2": false, "http://localhost:3000/": false, "America/Los_Angeles": false,
	} {
		if isCredential(value) != want {
			t.Errorf("%s: hidden is %v", value, !want)
		}
	}
}
