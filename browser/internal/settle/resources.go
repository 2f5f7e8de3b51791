package settle

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/browser/internal/network"
)

const (
	// renewalsToIgnore is how often an action may fetch one resource before that is taken for a clock's doing.
	renewalsToIgnore = 2
	// maxFetched bounds the memory of one action's resources.
	maxFetched = 4096
)

// resources tells the pictures, scripts and styles that shape a page from those that renew themselves, as a camera's picture does.
type resources struct {
	mu    sync.Mutex
	began time.Time
	// fetched counts the action's finished resources by renewalKey, and total those of all actions.
	fetched map[string]int
	total   int
	// renewed lists the pictures that the page says a clock keeps asking for, by their URLs without digits.
	renewed []string
}

func (s *resources) begin(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.began, s.fetched = now, map[string]int{}
}

func (s *resources) setRenewed(pictures []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renewed = pictures
}

func (s *resources) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}

func (s *resources) ended(r network.Resource) {
	if s.renews(r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fetched != nil && r.Started.After(s.began) && len(s.fetched) < maxFetched {
		s.fetched[renewalKey(r.URL)]++
		s.total++
	}
}

func (s *resources) renews(r network.Resource) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.renewed) > 0 && slices.Contains(s.renewed, digits.ReplaceAllString(r.ChromeURL, "")) {
		return true
	}
	return s.fetched[renewalKey(r.URL)] >= renewalsToIgnore
}

var (
	digits = regexp.MustCompile(`\d+`)
	// stamp is a number as long as a Unix time.
	stamp = regexp.MustCompile(`\d{10,}`)
)

// renewalKey is the same for a URL and its successors with a new time stamp or random number in the query.
func renewalKey(rawURL string) string {
	path, query, _ := strings.Cut(rawURL, "?")
	return path + "?" + stamp.ReplaceAllString(query, "")
}
