//go:build soak && linux

package soak

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A witness drives a session, and remembers what the server has acknowledged.
type witness struct {
	*session
	opened bool
	seen   []string
	err    error
}

func (s *session) events() ([]string, error) {
	var lines []string
	for more := true; more; {
		var answer struct {
			Events []json.RawMessage
			More   bool
		}
		if err := s.call("GET", fmt.Sprint(s.path, "/events?after=", len(lines)), nil, &answer); err != nil {
			return nil, err
		}
		for _, event := range answer.Events {
			lines = append(lines, string(event))
		}
		more = answer.More
	}
	return lines, nil
}

// drive clicks until something fails, or for three more clicks once killed is closed.
func (s *server) drive(id int, killed <-chan struct{}) (w witness) {
	w.session, w.err = s.open(id, "")
	w.opened = w.err == nil
	for left := 3; left > 0 && w.err == nil; {
		select {
		case <-killed:
			left--
		default:
		}
		w.err = w.click()
		if errors.Is(w.err, errWrongPicture) && strings.Contains(w.notes, "crashed") {
			w.err = nil // the reloaded page counts from 0, and the caller was told
		}
		if seen, err := w.events(); err == nil {
			w.seen = seen
		}
	}
	return w
}

// verdict says how a session fared, or what is wrong with that.
func (w witness) verdict(victim string) (string, error) {
	refusal, refused := errors.AsType[problem](w.err)
	switch {
	case os.IsTimeout(w.err):
		return "", fmt.Errorf("a hang: %w", w.err)
	case w.err != nil && victim != "pillion" && (!refused || refusal.Status == http.StatusInternalServerError):
		return "", fmt.Errorf("a failure without its cause: %w", w.err)
	case !w.opened && refused:
		return fmt.Sprintf("refused with %d", refusal.Status), nil
	case !w.opened:
		return "not opened", nil
	}
	var now struct{ Status string }
	if victim == "browser" && w.err != nil {
		eventually(func() bool { return w.call("GET", w.path, nil, &now) != nil || now.Status == "ended" })
	}
	stored, err := w.events()
	if err := errors.Join(err, w.call("GET", w.path, nil, &now)); err != nil {
		return "", err
	}
	clicks := strings.Count(strings.Join(stored, ""), `"type":"action_ended"`) - 1 // the first opened the page
	switch {
	case len(stored) < len(w.seen) || !slices.Equal(stored[:len(w.seen)], w.seen) || clicks < w.clicks:
		return "", fmt.Errorf("events are lost: %d of %d, with %d of %d clicks", len(stored), len(w.seen), clicks, w.clicks)
	case victim == "pillion" && now.Status == "interrupted":
		return "interrupted", nil
	case victim == "browser" && now.Status == "ended" && strings.Contains(stored[len(stored)-1], "browser"):
		return "ended with the cause", nil
	case victim == "pillion" || now.Status != "idle":
		return "", fmt.Errorf("it is %s after %q; its last event is %s", now.Status, refusal.Detail, stored[len(stored)-1])
	}
	return w.goOn()
}

// goOn proves that a session which is still open works.
func (w witness) goOn() (string, error) {
	if err := w.click(); err != nil && !errors.Is(err, errWrongPicture) {
		return "", fmt.Errorf("it is open but does not work: %w", err)
	}
	if strings.Contains(w.notes, "crashed") {
		return "reloaded, with a note", w.close()
	}
	return "went on", errors.Join(w.err, w.close())
}

func TestKills(t *testing.T) {
	const kills, sessions = 50, 4
	seed := time.Now().Unix()
	random, tally := rand.New(rand.NewPCG(uint64(seed), 0)), map[string]int{}
	s := newServer(t).start()
	for round := range kills {
		victim := []string{"renderer", "browser", "pillion"}[round%3]
		killed, witnesses := make(chan struct{}), make([]witness, sessions)
		var drivers sync.WaitGroup
		for i := range witnesses {
			drivers.Go(func() { witnesses[i] = s.drive(round*sessions+i, killed) })
		}
		time.Sleep(time.Duration(random.Int64N(int64(2500 * time.Millisecond))))
		var targets []process
		eventually(func() bool { targets = ofKind(victim); return len(targets) > 0 })
		_ = syscall.Kill(targets[random.IntN(len(targets))].pid, syscall.SIGKILL) // it may have just ended
		close(killed)
		drivers.Wait()
		if victim == "pillion" {
			_ = s.cmd.Wait() // reports the kill
			s.expectNothingLeft()
			s.start()
		}
		for _, w := range witnesses {
			verdict, err := w.verdict(victim)
			if tally[victim+": "+verdict]++; err != nil {
				t.Errorf("kill %d, of a %s: %v", round+1, victim, err)
			}
		}
		if err := s.visit(0, 1); err != nil {
			t.Errorf("after kill %d, of a %s: %v", round+1, victim, err)
		}
	}
	t.Logf("seed %d, %s: %s", seed, load(), must(json.MarshalIndent(tally, "", "  ")))
}

func TestHungChrome(t *testing.T) {
	s := newServer(t).start()
	session := must(s.open(1, ""))
	must(0, syscall.Kill(ofKind("browser")[0].pid, syscall.SIGSTOP))
	began := time.Now()
	err := session.click()
	if _, refused := errors.AsType[problem](err); !refused {
		t.Errorf("the click gave %v", err)
	}
	if !eventually(func() bool { return s.visit(2, 1) == nil }) {
		t.Error("no new session works")
	}
	t.Logf("the click gave %q, and a new session worked after %v", err, time.Since(began).Round(time.Second))
}
