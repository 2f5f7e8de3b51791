package pagelog

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func send(l *Log, r Request) {
	l.End(l.Begin(r))
}

func TestAFloodOfOneKindLeavesTheOthers(t *testing.T) {
	l := New()
	send(l, Request{Method: "POST", URL: "/order", RequestBody: "mug"})
	l.Add(Console{Level: "error", Text: "oops"})
	for range 20_000 {
		send(l, Request{Method: "GET", Type: "Image"})
		l.Add(Console{Level: "log"})
	}
	later := l.Now()
	send(l, Request{Method: "GET", Type: "Image"})

	all := l.Since(0)
	if all.Missed != (Missed{Resources: true, Console: true}) || all.Requests[0].RequestBody != "mug" || all.Console[0].Text != "oops" {
		t.Errorf("missed %+v; first are %+v and %+v", all.Missed, all.Requests[0], all.Console[0])
	}
	if recent := l.Since(later); recent.Missed != (Missed{}) || len(recent.Requests) != 1 {
		t.Errorf("a later reader got %+v", recent)
	}
}

func TestAFloodOfWritesLeavesTheOneThatFailed(t *testing.T) {
	l := New()
	send(l, Request{Method: "POST", URL: "/order", Status: 500})
	for range 60_000 {
		send(l, Request{Method: "POST", URL: "/track", Status: 204})
	}
	if all := l.Since(0); !all.Missed.Writes || all.Requests[0].URL != "/order" {
		t.Errorf("missed %+v; the first is %+v", all.Missed, all.Requests[0])
	}
}

func TestALongUploadKeepsItsRequestsAndTheFormBeforeIt(t *testing.T) {
	l, chunk := New(), strings.Repeat("x", 5<<20)
	send(l, Request{Method: "POST", RequestBody: "name=video"})
	for range 200 {
		send(l, Request{Method: "PUT", RequestBody: chunk})
	}
	events, held := l.Since(0), 0
	for _, r := range events.Requests {
		held += len(r.RequestBody)
		if (r.RequestBody == "") != (r.RequestGap == Dropped) {
			t.Fatalf("a body of %d bytes has the gap %q", len(r.RequestBody), r.RequestGap)
		}
	}
	if len(events.Requests) != 201 || events.Missed.Requests() || events.Requests[0].RequestGap != "" || held > 3*MaxBody {
		t.Errorf("%d requests hold %d bytes, and %+v were missed", len(events.Requests), held, events.Missed)
	}
}

// Whatever happens, a reader gets every write that began after its cursor, in order, or is told that it has not.
func TestNothingIsMissedUnsaid(t *testing.T) {
	long := strings.Repeat("u", 3<<20)
	rapid.Check(t, func(t *rapid.T) {
		l := New()
		var begun, open []uint64
		cursors := []Cursor{0}
		closeOne := func(end func(uint64)) func(*rapid.T) {
			return func(t *rapid.T) {
				if len(open) > 0 {
					i := rapid.IntRange(0, len(open)-1).Draw(t, "which")
					end(open[i])
					open = slices.Delete(open, i, i+1)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"begin": func(t *rapid.T) {
				id := l.Begin(Request{Method: "POST", URL: long[:rapid.SampledFrom([]int{1, len(long)}).Draw(t, "length")]})
				begun, open = append(begun, id), append(open, id)
			},
			"end":  closeOne(l.End),
			"lose": closeOne(l.Lose),
			"mark": func(*rapid.T) { cursors = append(cursors, l.Now()) },
			"": func(t *rapid.T) {
				for _, cursor := range cursors {
					events := l.Since(cursor)
					var got []uint64
					for _, r := range events.Requests {
						got = append(got, r.ID)
					}
					want := slices.DeleteFunc(slices.Clone(begun), func(id uint64) bool { return Cursor(id) <= cursor })
					if slices.Equal(got, want) == events.Missed.Writes {
						t.Fatalf("after %d: got %v of %v, and missed is %v", cursor, got, want, events.Missed.Writes)
					}
				}
			},
		})
	})
}

func TestAFollowerGetsEventsAsTheyCompleteAndIsToldOfAGap(t *testing.T) {
	l := New()
	slow := l.Begin(Request{Method: "POST", URL: "/slow"})
	send(l, Request{Method: "POST", URL: "/quick"})
	l.End(slow)
	for range 3 {
		l.Add(Navigation{URL: strings.Repeat("n", mebibyte/2)})
	}
	var got []string
	Follow(l, func(event Event) {
		switch e := event.(type) {
		case Request:
			got = append(got, e.URL)
		case Missed:
			got = append(got, map[bool]string{true: "missed navigations"}[e == Missed{Navigations: true}])
		case Navigation:
			got = append(got, "navigation")
		}
	}, func() {}).Stop()
	if want := []string{"missed navigations", "/quick", "/slow", "navigation"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
