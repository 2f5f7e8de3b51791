package network

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// fetchTimeout is long, because a page that a dialog holds may have to answer.
	fetchTimeout = time.Minute
	// flushTimeout is how long a reader of the log waits for one body.
	flushTimeout = 5 * time.Second
	// maxEarly bounds the bodies that wait for their request's report, which follows within milliseconds.
	maxEarly = 32
	// maxFileSizes bounds the memory of the files that pages were given.
	maxFileSizes = 4096
)

// bodies is what is still to be learnt of a request's two bodies.
type bodies struct {
	// wantsBody is true while the request's own is not known, and wantsAnswer while the answer's is not.
	wantsBody, wantsAnswer bool
	bodyType               string
	// answerLength is that of the answer's body if its headers tell, and else negative. untyped is true if they name no type.
	answerLength int
	untyped      bool
	// isJSON is true if the answer is one JSON value, and not a stream of them.
	isJSON            bool
	fromServiceWorker bool
	// arrived is true if Chrome said that the whole answer has, and ended once Chrome will say no more.
	arrived, ended bool
	peeked         bool
	fetches        int
}

// A bodyFetch is a command for a body that Chrome has not answered yet.
type bodyFetch struct {
	began time.Time
	done  chan struct{}
}

// fetchFor awaits a command about a request, and calls use with its result under the tracker's lock.
func fetchFor[R any](t *Tracker, r *request, pending wire.Pending[R], use func(R, error)) {
	if t.ctx.Err() != nil {
		return
	}
	f := &bodyFetch{began: time.Now(), done: make(chan struct{})}
	t.reading[f] = true
	r.fetches++
	t.readers.Go(func() {
		defer close(f.done)
		ctx, cancel := context.WithTimeout(t.ctx, fetchTimeout)
		defer cancel()
		result, err := pending.Result(ctx)
		t.update(func() {
			delete(t.reading, f)
			r.fetches--
			use(result, err)
			t.completeIfKnown(r)
		})
	})
}

// expectBody takes a request's body from its report, or else from its pause, whichever comes first.
func (t *Tracker) expectBody(r *request, contentType string, reported []*network.PostDataEntry) {
	r.wantsBody, r.bodyType = true, contentType
	t.log.Update(r.entry, func(logged *pagelog.Request) { logged.RequestGap = pagelog.Unfinished })
	if paused := t.early[r.id]; paused != nil {
		delete(t.early, r.id)
		t.setBody(r, paused)
	} else if len(reported) > 0 && !hasHoles(reported) {
		t.setBody(r, reported)
	}
}

func (t *Tracker) bodyPaused(id network.RequestID, entries []*network.PostDataEntry) {
	r := t.open[id]
	switch {
	case len(entries) == 0:
	case r == nil:
		if len(t.early) >= maxEarly {
			clear(t.early) // fetchBody asks for them again
		}
		t.early[id] = entries
	case r.wantsBody:
		t.setBody(r, entries)
	}
}

// fetchBody asks for the body of a request that was never paused, such as one that a service worker answered.
func (t *Tracker) fetchBody(r *request) {
	if !r.wantsBody || r.entry == 0 {
		return
	}
	r.wantsBody = false
	pending := wire.Send(r.host.Session, network.GetRequestPostData, network.GetRequestPostDataParams{RequestID: r.id})
	fetchFor(t, r, pending, func(result network.GetRequestPostDataResult, err error) {
		if err == nil {
			t.setBody(r, []*network.PostDataEntry{{Bytes: result.PostData}})
		} else {
			t.log.Update(r.entry, func(logged *pagelog.Request) { logged.RequestGap = pagelog.Unreadable })
		}
	})
}

func (t *Tracker) setBody(r *request, entries []*network.PostDataEntry) {
	r.wantsBody = false
	body, form, gap := readBody(r.bodyType, entries, t.fileSizes)
	t.log.Update(r.entry, func(logged *pagelog.Request) { logged.RequestBody, logged.Form, logged.RequestGap = body, form, gap })
}

// NoteFiles remembers the sizes of files that a page is given, since Chrome leaves such files out of the forms that it reports.
func (t *Tracker) NoteFiles(paths []string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		t.update(func() {
			if len(t.fileSizes) >= maxFileSizes {
				clear(t.fileSizes)
			}
			t.fileSizes[filepath.Base(path)] = info.Size()
		})
	}
}

var (
	dataTypes  = regexp.MustCompile(`^$|^text/|json|xml$|grpc|proto|msgpack|cbor|urlencoded|^multipart/`)
	otherTypes = regexp.MustCompile(`^image/|^text/(css|javascript)$`)
)

// holdsData reports whether an answer of this type may say what an app holds, or how a request went.
// A stream of events does when it answers a write. One that a GET opens has no end.
func holdsData(method, mimeType string) bool {
	isFeed := mimeType == "text/event-stream" && method == http.MethodGet
	return dataTypes.MatchString(mimeType) && !otherTypes.MatchString(mimeType) && !isFeed
}

// expectAnswer decides, by an answer's headers, whether its body is to be fetched.
func (t *Tracker) expectAnswer(r *request, response *network.Response) {
	r.answerLength, r.untyped = -1, header(response.Headers, "Content-Type") == ""
	r.fromServiceWorker = response.FromServiceWorker
	r.isJSON = strings.HasSuffix(response.MimeType, "/json") || strings.HasSuffix(response.MimeType, "+json")
	length, err := strconv.Atoi(header(response.Headers, "Content-Length"))
	if err == nil && header(response.Headers, "Content-Encoding") == "" {
		r.answerLength = length
	}
	var gap pagelog.Gap
	switch {
	case r.answerLength == 0 || r.status == http.StatusNoContent || r.method == http.MethodHead:
	case r.class == resourceClass || !holdsData(r.method, strings.ToLower(response.MimeType)) || isDownload(r, response):
		gap = pagelog.Skipped
	case r.answerLength > pagelog.MaxBody:
		gap = pagelog.Cut
	default:
		gap, r.wantsAnswer = pagelog.Unfinished, r.entry != 0
	}
	t.log.Update(r.entry, func(logged *pagelog.Request) { logged.ResponseGap = gap })
}

func isDownload(r *request, response *network.Response) bool {
	return r.isDocument() && strings.HasPrefix(strings.ToLower(header(response.Headers, "Content-Disposition")), "attachment")
}

func (t *Tracker) askForAnswer(r *request) wire.Pending[network.GetResponseBodyResult] {
	return wire.Send(t.answerSession(r), network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
}

// peekAtAnswer fetches, once, an answer that Chrome has not called finished. It never will if the page does not read it.
func (t *Tracker) peekAtAnswer(r *request) {
	if !r.wantsAnswer || r.peeked {
		return
	}
	r.peeked = true
	fetchFor(t, r, t.askForAnswer(r), func(result network.GetResponseBodyResult, err error) {
		if err == nil && r.wantsAnswer && r.looksWhole(result.Body) {
			r.wantsAnswer = false
			t.setAnswer(r, result.Body, "")
		}
	})
}

// fetchAnswer fetches the answer to a request that has ended.
func (t *Tracker) fetchAnswer(r *request) {
	if !r.wantsAnswer {
		return
	}
	r.wantsAnswer = false
	fetchFor(t, r, t.askForAnswer(r), func(result network.GetResponseBodyResult, err error) {
		body := result.Body
		switch {
		case len(body) == 0 && r.untyped && !r.arrived: // Chrome aborts a bare 201 that the page does not read
			t.setAnswer(r, nil, "")
		case err != nil:
			t.setAnswer(r, nil, pagelog.Unreadable)
		case r.arrived || r.looksWhole(body):
			t.setAnswer(r, body, "")
		default:
			t.setAnswer(r, body, pagelog.Unfinished)
		}
	})
}

// looksWhole reports whether what has come of an answer must be all of it.
func (r *request) looksWhole(body []byte) bool {
	if r.answerLength >= 0 {
		return len(body) == r.answerLength
	}
	return r.isJSON && json.Valid(body)
}

func (t *Tracker) setAnswer(r *request, body []byte, gap pagelog.Gap) {
	if len(body) > pagelog.MaxBody {
		body, gap = nil, pagelog.Cut
	}
	t.log.Update(r.entry, func(logged *pagelog.Request) { logged.ResponseBody, logged.ResponseGap = string(body), gap })
}
