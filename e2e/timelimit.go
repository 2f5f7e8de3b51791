package e2e

import "time"

// A timeLimit stands still while a person is waited for.
type timeLimit struct {
	timer *time.Timer
	due   time.Time
}

func startTimeLimit(limit time.Duration, expire func()) *timeLimit {
	return &timeLimit{time.AfterFunc(limit, expire), time.Now().Add(limit)}
}

func (l *timeLimit) stop() { l.timer.Stop() }

func (l *timeLimit) pause() (resume func()) {
	if !l.timer.Stop() {
		return func() {}
	}
	left := time.Until(l.due)
	return func() {
		l.due = time.Now().Add(left)
		l.timer.Reset(left)
	}
}
