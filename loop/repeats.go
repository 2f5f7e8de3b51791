package loop

import (
	"fmt"
	"hash/crc64"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// waitingFactor multiplies the limit on repeats for turns that only look or
// wait, which is the right thing to do while an app is slow.
const waitingFactor = 5

// maxDistinctTurns bounds what is remembered about one unchanged screen.
const maxDistinctTurns = 256

// silentTurn is the checksum of a turn without calls. Those count only in a
// row, since a model may comment between any two steps.
const silentTurn = 0

var checksums = crc64.MakeTable(crc64.ECMA)

// repeats counts how often each turn was seen since the screen last changed,
// so that going round in a circle counts like doing one thing again and again.
type repeats struct {
	screen uint64
	counts map[uint64]int

	turn          uint64
	calls, waited int
}

func (r *repeats) see(screen screenshot.Frame) {
	if sum := crc64.Checksum(screen.PNG, checksums); sum != r.screen {
		r.screen, r.counts = sum, nil
	}
}

func (r *repeats) add(s *slot) {
	r.turn = crc64.Update(r.turn, checksums, fmt.Appendf(nil, "%q%q%q", s.Call.Tool, s.Call.Input, s.Result.Text()))
	r.calls++
	acts := func(a actions.Action) bool { return a.Kind != actions.Wait && a.Kind != actions.Screenshot }
	if s.Call.Kind == Screen && s.Result.Status == CallOK && !slices.ContainsFunc(s.Call.Actions, acts) {
		r.waited++
	}
}

// endTurn counts the turn. Half way to the limit it has advice for the model, and at the limit it stops the run.
func (r *repeats) endTurn(limit int) (advice string, _ error) {
	if r.counts == nil || len(r.counts) > maxDistinctTurns {
		r.counts = map[uint64]int{}
	}
	if r.calls > 0 {
		delete(r.counts, silentTurn)
	}
	r.counts[r.turn]++
	count, silent := r.counts[r.turn], r.calls == 0
	if r.calls > 0 && r.waited == r.calls {
		limit *= waitingFactor
	}
	r.turn, r.calls, r.waited = 0, 0, 0
	switch {
	case limit < 0 || count == 1:
	case count >= limit && silent:
		return "", &stop{Stuck, fmt.Sprintf("The model took %d turns in a row without acting or answering.", count)}
	case count >= limit:
		return "", &stop{Stuck, fmt.Sprintf("The model did the same thing %d times and nothing changed.", count)}
	case count == limit/2:
		return fmt.Sprintf("You have done the same thing %d times and nothing has changed. Try another way.", count), nil
	}
	return "", nil
}
