// Package shop is a small pottery shop that keeps its data in memory. The demo, the examples and many tests drive it.
//
// Any address at example.test signs in with the shop's password. Each sign-in has its own cart.
package shop

import (
	"crypto/rand"
	"embed"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Email is an address that can sign in.
const Email = "ada@example.test"

const (
	emailDomain = "@example.test"
	// Cookies ignore ports, so the name must not be one that an app next door would use.
	cookieName = "kiln_visit"
	maxBody    = 16 << 10
)

//go:embed pages static
var files embed.FS

// Shop is an [http.Handler] that serves the pages and the JSON API.
type Shop struct {
	password string
	handler  http.Handler

	mu     sync.Mutex
	visits map[string]*visit
	orders []Order
}

// visit is one sign-in. Its cart is guarded by Shop.mu.
type visit struct {
	email string
	cart  []Item
}

// New returns a shop with no orders, whose accounts all have the given password.
func New(password string) *Shop {
	s := &Shop{password: password, visits: map[string]*visit{}}
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	s.routePages(mux)
	s.routeAPI(mux)
	s.handler = http.MaxBytesHandler(mux, maxBody)
	return s
}

// ServeHTTP implements [http.Handler].
func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'self'")
	s.handler.ServeHTTP(w, r)
}

// Orders returns every order placed so far, oldest first.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// signIn starts a visit and sets its cookie, if the address and password are right.
func (s *Shop) signIn(w http.ResponseWriter, email, password string) bool {
	email = strings.ToLower(strings.TrimSpace(email))
	if !strings.HasSuffix(email, emailDomain) || password != s.password {
		return false
	}
	key := rand.Text()
	s.mu.Lock()
	s.visits[key] = &visit{email: email}
	s.mu.Unlock()
	http.SetCookie(w, &http.Cookie{Name: cookieName, Value: key, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return true
}

func (s *Shop) signOut(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.visits, visitKey(r))
}

// visitOf returns nil for someone who is not signed in.
func (s *Shop) visitOf(r *http.Request) *visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.visits[visitKey(r)]
}

func visitKey(r *http.Request) string {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return ""
	}
	return cookie.Value
}
