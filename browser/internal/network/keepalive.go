package network

import (
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
)

// outliveTimeout is how long the status of a request that has outlived its page is waited for.
const outliveTimeout = 30 * time.Second

// abandon ends the requests whose page has gone, since Chrome says no more of them.
func (t *Tracker) abandon(chosen func(*request) bool) {
	t.update(func() {
		for _, r := range t.open {
			switch {
			case !chosen(r):
			case r.keepalive && r.status == 0:
				t.outlive(r)
			default:
				t.end(r)
			}
		}
	})
}

// outlive marks a request that goes on without its page, and ends it if its status is known.
func (t *Tracker) outlive(r *request) {
	if !r.outlived() {
		r.orphaned = time.Now()
		t.log.Update(r.entry, func(logged *pagelog.Request) { logged.Outlived, logged.ResponseGap = true, pagelog.Unreadable })
	}
	if r.lateStatus != 0 {
		t.setStatus(r, r.lateStatus, r.lateHeaders)
		t.end(r)
	}
}

func (t *Tracker) expireIfOutlived(r *request) {
	if r.outlived() && time.Since(r.orphaned) > outliveTimeout {
		t.end(r)
	}
}

// headersReceived is all that Chrome tells of the answer to a request whose page has gone.
func (t *Tracker) headersReceived(e network.EventResponseReceivedExtraInfo) {
	t.findCredentials(e.Headers)
	r := t.open[e.RequestID]
	if r == nil || !r.keepalive || r.status != 0 {
		return
	}
	r.lateStatus, r.lateHeaders = int(e.StatusCode), e.Headers
	if r.outlived() {
		t.outlive(r)
	}
}
