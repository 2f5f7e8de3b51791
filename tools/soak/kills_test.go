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
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// A driver drives a session, and remembers what the server has acknowledged.
type driver struct {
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

// drive clicks until something fails, or for three more clicks once killed is closed. It counts each answer.
func (s *server) drive(id int, answers *atomic.Int32, killed <-chan struct{}) (d driver) {
	d.session, d.err = s.open(id, "")
	d.opened = d.err == nil
	for left := 3; left > 0 && d.err == nil; {
		answers.Add(1)
		select {
		case <-killed:
			left--
		default:
		}
		d.err = d.click()
		if errors.Is(d.err, errWrongPicture) && strings.Contains(d.notes, "crashed") {
			d.err = nil // the reloaded page counts from 0, and the caller was told
		}
		if seen, err := d.events(); err == nil {
			d.seen = seen
		}
	}
	return d
}

// verdict says how a session fared, or what is wrong with that.
func (d driver) verdict(victim string) (string, error) {
	refusal, refused := errors.AsType[problem](d.err)
	switch {
	case os.IsTimeout(d.err):
		return "", fmt.Errorf("a hang: %w", d.err)
	case d.err != nil && victim != "pillion" && (!refused || refusal.Status == http.StatusInternalServerError):
		return "", fmt.Errorf("a failure without its cause: %w", d.err)
	case !d.opened && refused:
		return fmt.Sprintf("refused with %d", refusal.Status), nil
	case !d.opened:
		return "not opened", nil
	}
	var now struct{ Status string }
	if victim == "browser" && d.err != nil {
		eventually(func() bool { return d.call("GET", d.path, nil, &now) != nil || now.Status == "ended" })
	}
	stored, err := d.events()
	if err := errors.Join(err, d.call("GET", d.path, nil, &now)); err != nil {
		return "", err
	}
	clicks := strings.Count(strings.Join(stored, ""), `"type":"action_ended"`) - 1 // the first opened the page
	switch {
	case len(stored) < len(d.seen) || !slices.Equal(stored[:len(d.seen)], d.seen) || clicks < d.clicks:
		return "", fmt.Errorf("events are lost: %d of %d, with %d of %d clicks", len(stored), len(d.seen), clicks, d.clicks)
	case victim == "pillion" && now.Status == "interrupted":
		return "interrupted", nil
	case victim == "browser" && now.Status == "ended" && strings.Contains(stored[len(stored)-1], "browser"):
		return "ended with the cause", nil
	case victim == "pillion" || now.Status != "idle":
		return "", fmt.Errorf("it is %s after %q; its last event is %s", now.Status, refusal.Detail, stored[len(stored)-1])
	}
	return d.goOn()
}

// goOn proves that a session which is still open works.
func (d driver) goOn() (string, error) {
	if err := d.click(); err != nil && !errors.Is(err, errWrongPicture) {
		return "", fmt.Errorf("it is open but does not work: %w", err)
	}
	if strings.Contains(d.notes, "crashed") {
		return "reloaded, with a note", d.close()
	}
	return "went on", errors.Join(d.err, d.close())
}

func TestKills(t *testing.T) {
	const atOnce = 4
	seed := time.Now().Unix()
	random, tally := rand.New(rand.NewPCG(uint64(seed), 0)), map[string]int{}
	s := newServer(t, smallDisplay).start()
	for round := range *kills {
		victim := []string{"renderer", "browser", "pillion"}[round%3]
		killed, drivers := make(chan struct{}), make([]driver, atOnce)
		var driving sync.WaitGroup
		var answers atomic.Int32
		for i := range drivers {
			driving.Go(func() { drivers[i] = s.drive(round*atOnce+i, &answers, killed) })
		}
		// The moment goes by progress: by the clock, on a busy machine nearly every kill would come before a session has opened.
		due := random.Int32N(4 * atOnce)
		eventually(func() bool { return answers.Load() >= due })
		time.Sleep(time.Duration(random.Int64N(int64(100 * time.Millisecond))))
		var targets []process
		eventually(func() bool { targets = ofKind(victim); return len(targets) > 0 })
		_ = syscall.Kill(targets[random.IntN(len(targets))].pid, syscall.SIGKILL) // it may have just ended
		close(killed)
		driving.Wait()
		if victim == "pillion" {
			_ = s.cmd.Wait() // reports the kill
			s.expectNothingLeft()
			s.start()
		}
		for _, d := range drivers {
			verdict, err := d.verdict(victim)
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
