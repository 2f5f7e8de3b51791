package session

import (
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestAFloodOfConsoleLinesHidesNoException(t *testing.T) {
	manager := NewManager(Config{Store: trace.NewStore(t.TempDir())})
	defer manager.Close()
	s, err := manager.Create(t.Context(), Options{NoBrowser: true})
	if err != nil {
		t.Fatal(err)
	}
	o := newObserver(s)
	for !o.console.flooding {
		o.observe(browser.Console{Text: "again"})
	}
	before := s.Trace().Summary().Seq
	const thrown = 100
	for range thrown {
		o.observe(browser.Exception{Text: "broken"})
	}
	if got := s.Trace().Summary().Seq - before; got != thrown {
		t.Errorf("%d exceptions were traced", got)
	}
}
