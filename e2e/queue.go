package e2e

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// A job is one test, or one of its repeats.
type job struct {
	test   *spec.Test
	index  int
	repeat int
	result report.Test
}

// A queue hands out jobs in order, but never two at once that share a lock.
type queue struct {
	jobs []*job

	mu      sync.Mutex
	changed *sync.Cond
	waiting []*job
	held    []string
	stopped string
}

func newQueue(tests []*spec.Test, repeats int) *queue {
	q := new(queue)
	for repeat := range repeats {
		for _, test := range tests {
			j := &job{test: test, index: len(q.jobs)}
			if repeats > 1 {
				j.repeat = repeat + 1
			}
			q.jobs = append(q.jobs, j)
		}
	}
	q.waiting, q.changed = slices.Clone(q.jobs), sync.NewCond(&q.mu)
	return q
}

// putLongestFirst keeps one worker from starting a long test when the others are about to finish.
func (q *queue) putLongestFirst(d durations) {
	slices.SortStableFunc(q.waiting, func(a, b *job) int { return cmp.Or(a.repeat-b.repeat, cmp.Compare(d.of(b.test), d.of(a.test))) })
}

// take waits for a job whose locks are free. It returns nil when no more will come.
func (q *queue) take() *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 && q.stopped == "" {
		if i := slices.IndexFunc(q.waiting, func(j *job) bool { return !shareLock(j.test.Locks, q.held) }); i >= 0 {
			j := q.waiting[i]
			q.waiting, q.held = slices.Delete(q.waiting, i, i+1), append(q.held, j.test.Locks...)
			return j
		}
		q.changed.Wait()
	}
	return nil
}

// lock waits for the locks of a job that runs out of turn. Release them with done.
func (q *queue) lock(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for shareLock(j.test.Locks, q.held) {
		q.changed.Wait()
	}
	q.held = append(q.held, j.test.Locks...)
}

func (q *queue) done(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.held = slices.DeleteFunc(q.held, func(lock string) bool { return slices.Contains(j.test.Locks, lock) })
	q.changed.Broadcast()
}

// stop hands out no more jobs. The first reason stands.
func (q *queue) stop(reason string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopped = cmp.Or(q.stopped, reason)
	q.changed.Broadcast()
}

func (q *queue) whyStopped() string {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stopped
}
