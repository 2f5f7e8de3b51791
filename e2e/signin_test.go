package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/browser"
)

func TestWhetherASavedSignInHolds(t *testing.T) {
	page := func(route, lines string, refused ...string) landingPage {
		a := landingPage{route: route, lines: map[string]bool{}, refused: map[string]bool{}}
		for line := range strings.SplitSeq(lines, "|") {
			a.lines[line] = true
		}
		for _, call := range refused {
			a.refused[call] = true
		}
		return a
	}
	saved := signIn{
		start: "http://shop/", loginRoute: "/login",
		signedOut: page("/", "Shop|Email|Sign in|10:00"), signedIn: page("/", "Shop|Hello, Ada|Mug|Cup|10:01", "GET /admin"),
	}
	for name, c := range map[string]struct {
		start string
		now   landingPage
		holds bool
	}{
		"as before":                {"http://shop/", saved.signedIn, true},
		"with other data":          {"http://shop/", page("/", "Shop|Hello, Ada|Plate|10:05"), true},
		"on another page":          {"http://shop/cart", page("/cart", "Shop|Hello, Ada|Empty"), true},
		"the form at its address":  {"http://shop/", page("/", "Shop|Email|Sign in|10:05"), false},
		"sent to the form":         {"http://shop/cart", page("/login", "Welcome"), false},
		"sent elsewhere":           {"http://shop/", page("/goodbye", "Shop"), false},
		"a stale page, and no API": {"http://shop/", page("/", "Shop|Hello, Ada|Mug|Cup", "GET /me"), false},
	} {
		if saved.stillHolds(c.start, c.now) != c.holds {
			t.Errorf("%s: it holds is not %v", name, c.holds)
		}
	}
}

func TestASignInIsReusedForHalfOfItsLife(t *testing.T) {
	token := "eyJhbGciOiJub25lIn0." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp":1600}`)) + ".c2ln"
	stored := []browser.OriginStorage{{LocalStorage: []browser.StorageItem{{Value: `{"access":"` + token + `"}`}}}}
	for name, c := range map[string]struct {
		state browser.StorageState
		until int64
	}{
		"a session cookie":   {browser.StorageState{Cookies: []browser.Cookie{{HTTPOnly: true, Expires: -1}, {Expires: 1010}}}, time.Time{}.Unix()},
		"an expiring cookie": {browser.StorageState{Cookies: []browser.Cookie{{HTTPOnly: true, Expires: 3000}}}, 2000},
		"a token in storage": {browser.StorageState{Cookies: []browser.Cookie{{HTTPOnly: true, Expires: 3000}}, Origins: stored}, 1300},
	} {
		if got := halfLife(&c.state, time.Unix(1000, 0)).Unix(); got != c.until {
			t.Errorf("%s: it is reused until %d", name, got)
		}
	}
}
