package pagelog

import (
	"net/http"
	"time"
)

// MaxBody is the most that is kept of one body, socket frame or stored value. It is above what servers accept as JSON by default.
const MaxBody = 8 << 20

// A Gap says why a body is not whole. The zero value is no gap: an empty body with no gap was empty.
type Gap string

// The gaps. Each reads well after "the body".
const (
	// Cut is for a body of more than [MaxBody] bytes. None of it is kept.
	Cut Gap = "is too long to be kept whole"
	// Unreadable means that Chrome could not give the body, as for an upload from a stream.
	Unreadable Gap = "could not be read"
	// Unfinished means that the body is still on its way, or never ended.
	Unfinished Gap = "has not ended"
	// Dropped means that later bodies took its room.
	Dropped Gap = "was dropped to make room for later ones"
	// Skipped is for the answers that hold no data, such as pictures, scripts and downloads.
	Skipped Gap = "is of a kind that is not kept"
)

// A Responder is who answered a request.
type Responder string

// The responders. The zero value is the server.
const (
	ByServer Responder = ""
	// ByServiceWorker means that the worker did not pass the request on. One that it passed on is logged once, as the page's.
	ByServiceWorker Responder = "service worker"
	ByCache         Responder = "cache"
	// ByMock means that Pillion answered or aborted it in the server's place.
	ByMock Responder = "mock"
)

// Request is an HTTP request. Each hop of a redirect is one.
type Request struct {
	// ID goes up with each request that the window sends.
	ID          uint64
	Method, URL string
	// Type is Chrome's name for what was asked for: "Document", "Fetch", "XHR", "Ping", "Image" and so on.
	Type string
	// Source is who sent it. For a document it has the place that the document is for.
	Source Source
	// RedirectOf is the ID of the hop before, or zero.
	RedirectOf uint64
	// Status is zero when no answer has come. Error then says why, unless the request is pending.
	Status     int
	Error      string
	AnsweredBy Responder
	// Broke is true if it got no answer, and not because the page gave it up or left.
	Broke bool
	// Outlived is true for a beacon or keepalive request that went on after its page had gone. It was sent, though its answer may be unknown.
	Outlived bool
	Started  time.Time
	Duration time.Duration
	// Background is true when the request descends from a poll, a clock or an earlier action.
	Background bool
	// Deferred is true when it is the action's, but was held back by a timer, as by a debounce.
	Deferred bool

	// RequestHeaders and ResponseHeaders are kept for all but resources such as pictures. They have no cookies, and must not be changed.
	RequestHeaders, ResponseHeaders http.Header
	// RequestType and ResponseType are the bodies' Content-Types.
	RequestType, ResponseType string
	// RequestBody and ResponseBody hold the bodies' own bytes, text or not. Each is whole unless its gap says otherwise.
	// A multipart form is in Form instead.
	RequestBody, ResponseBody string
	RequestGap, ResponseGap   Gap
	Form                      []FormField
}

// A FormField is one part of a multipart form.
type FormField struct {
	Name string
	// Value is the part's content. For a file it is empty, unless the file is JSON that a script made.
	Value string
	// File is nil unless the part is a file.
	File *FormFile
}

// A FormFile is a file in a form. Its Size is -1 if Chrome did not tell.
type FormFile struct {
	Name, Type string
	Size       int64
}

// Pending reports whether the request is still waiting for its answer.
func (r Request) Pending() bool { return r.Status == 0 && r.Error == "" && !r.Outlived }

// ServerFailed reports whether the answer is a 5xx, or the request broke.
func (r Request) ServerFailed() bool { return r.Status >= http.StatusInternalServerError || r.Broke }

// IsResource reports whether the request only fetches a part of a page, such as a picture or a script.
func (r Request) IsResource() bool { return r.kind() == resources }

func (r Request) mayWrite() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
}

func (r Request) kind() kind {
	switch {
	case r.Method == http.MethodOptions:
		return resources
	case r.Status >= http.StatusInternalServerError && (r.mayWrite() || r.Type == "Document"):
		return serverErrors
	case r.mayWrite():
		return writes
	case r.Type == "Document":
		return documents
	case r.Type == "Fetch" || r.Type == "XHR" || r.Type == "EventSource" || r.Type == "Ping":
		return reads
	}
	return resources
}

func (r Request) size() int {
	return len(r.URL) + len(r.Error) + headerSize(r.RequestHeaders) + headerSize(r.ResponseHeaders)
}

func headerSize(headers http.Header) (size int) {
	const perLine = 64 // a map's slot, and a slice of one string
	for name, values := range headers {
		for _, value := range values {
			size += perLine + len(name) + len(value)
		}
	}
	return size
}

func (r Request) bodySize() int {
	size := len(r.RequestBody) + len(r.ResponseBody)
	for _, field := range r.Form {
		size += entryOverhead + len(field.Name) + len(field.Value)
	}
	return size
}

func (r Request) withoutBodies() Request {
	if r.RequestBody != "" || r.Form != nil {
		r.RequestBody, r.Form, r.RequestGap = "", nil, Dropped
	}
	if r.ResponseBody != "" {
		r.ResponseBody, r.ResponseGap = "", Dropped
	}
	return r
}
