package pagelog

import (
	"context"
	"sync"
	"sync/atomic"
)

// A Follower hands each event of a log to an observer, once it is complete and in that order.
// If the log drops events before the observer comes to them, the observer is given a [Missed].
type Follower struct {
	log *Log
	// read is the place after the last event that the observer has had. told is the place up to which losses have been reported.
	read    atomic.Uint64
	told    Cursor
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Follow starts at the beginning of the log. It calls moved after each event. The caller must call Stop.
func Follow(log *Log, observe func(Event), moved func()) *Follower {
	ctx, stop := context.WithCancel(context.Background())
	f := &Follower{log: log, stop: stop}
	f.running.Go(func() {
		step := func() {
			event, after, grown := f.next()
			if event == nil {
				select {
				case <-grown:
				case <-ctx.Done():
				}
				return
			}
			observe(event)
			f.read.Store(uint64(after))
			moved()
		}
		for ctx.Err() == nil {
			step()
		}
		for reached := f.Reached(); !reached(); {
			step()
		}
	})
	return f
}

// Stop returns once the observer has had every event so far.
func (f *Follower) Stop() {
	f.stop()
	f.running.Wait()
}

// Reached returns a condition that holds once the observer has had every event that is complete now.
func (f *Follower) Reached() func() bool {
	f.log.mu.Lock()
	defer f.log.mu.Unlock()
	last := f.log.lastEnded
	return func() bool { return Cursor(f.read.Load()) >= last }
}

// next returns the next event and the place after it, or else a channel that closes when there is one.
func (f *Follower) next() (Event, Cursor, <-chan struct{}) {
	l, read := f.log, Cursor(f.read.Load())
	l.mu.Lock()
	defer l.mu.Unlock()
	var first *entry
	var missed Missed
	for k := range kinds {
		q := &l.queues[k]
		if q.lostEnded > max(read, f.told) {
			*missed.flag(k) = true
		}
		if later := q.endedAfter(read); len(later) > 0 && (first == nil || later[0].ended < first.ended) {
			first = later[0]
		}
	}
	switch {
	case missed != Missed{}:
		f.told = l.now
		return missed, read, nil
	case first != nil:
		return first.event, first.ended, nil
	}
	if l.grown == nil {
		l.grown = make(chan struct{})
	}
	return nil, read, l.grown
}
