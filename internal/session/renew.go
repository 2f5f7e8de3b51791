package session

import (
	"sync"

	"github.com/pillion-dev/pillion/browser"
)

// maxRetired bounds the old Chromes that wait for their last sessions, should the limit be set too low.
const maxRetired = 2

// A lease keeps a Chrome running, even once it has been replaced, until release is called.
type lease struct {
	*browser.Browser
	release func()
}

// leases counts who uses each Chrome.
type leases struct {
	mu      sync.Mutex
	users   map[*browser.Browser]int
	retired map[*browser.Browser]bool
}

func newLeases() *leases {
	return &leases{users: map[*browser.Browser]int{}, retired: map[*browser.Browser]bool{}}
}

func (k *keeper) lease(chrome *browser.Browser) lease {
	l := k.leases
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users[chrome]++
	return lease{chrome, sync.OnceFunc(func() {
		if l.leave(chrome) {
			k.discard(chrome)
		}
	})}
}

func (k *keeper) discard(chrome *browser.Browser) {
	if err := chrome.Close(); err != nil {
		k.log.Warn("clearing up after Chrome", "error", err)
	}
}

// leave reports whether this was the last user of a retired Chrome.
func (l *leases) leave(chrome *browser.Browser) (last bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users[chrome]--; l.users[chrome] > 0 {
		return false
	}
	last = l.retired[chrome]
	delete(l.users, chrome)
	delete(l.retired, chrome)
	return last
}

func (l *leases) retire(chrome *browser.Browser) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.retired) >= maxRetired {
		return false
	}
	l.retired[chrome] = true
	return true
}

// retireGrown leaves a Chrome that has grown too large to the sessions that it has. The caller holds k.turn.
func (k *keeper) retireGrown() {
	if k.current == nil || k.current == k.borrowed || k.maxMemory == 0 || k.current.Memory() <= k.maxMemory {
		return
	}
	old := k.lease(k.current) // so that it is closed here if nobody else uses it
	defer old.release()
	if k.leases.retire(old.Browser) {
		k.log.Info("Chrome is past --max-chrome-memory; new sessions get another", "megabytes", old.Memory()>>20)
		k.current = nil
		k.replacements.Add(1)
	}
}

func (s *Session) releaseChrome() {
	if s.chrome.release != nil {
		s.chrome.release()
	}
}

// Replacements counts how often Chrome has been replaced for its size.
func (m *Manager) Replacements() int { return int(m.chrome.replacements.Load()) }
