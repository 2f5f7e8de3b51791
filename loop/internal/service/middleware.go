package service

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
)

const (
	maxErrorBody = 64 << 10
	maxReply     = 64 << 20
)

// ErrCut says that a stream ended before its last event.
var ErrCut = errors.New("the reply broke off (if a gateway cannot stream, set stream: false)")

// next is what the middleware of an SDK passes a request on to.
type next = func(*http.Request) (*http.Response, error)

// Intercept is SDK middleware that bounds a reply and turns an HTTP error into
// a [Fault]. Left to itself an SDK can lose the status when a proxy answers in HTML.
func Intercept(request *http.Request, send next) (*http.Response, error) {
	response, err := send(request)
	if err != nil {
		return nil, err
	}
	page := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	if response.StatusCode < http.StatusBadRequest && !page {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status says enough without it
	fault := ReadFault(string(body))
	fault.Status, fault.header = response.StatusCode, response.Header
	if response.StatusCode < http.StatusBadRequest {
		fault.Message = "it answered with a web page"
	}
	return nil, fault
}

// A Capture keeps what an SDK loses of the response to a request for a stream.
type Capture struct {
	// Whole is set if a gateway sent one JSON object, in which an SDK would find no events.
	Whole  []byte
	header http.Header
}

// Advise gives a fault from inside the response its headers, which may say when to try again.
func (c *Capture) Advise(err error) error {
	if fault, ok := errors.AsType[*Fault](err); ok && fault.header == nil {
		fault.header = c.header
	}
	return err
}

// Catch is SDK middleware. It goes by the content, since gateways mislabel both kinds.
func (c *Capture) Catch(request *http.Request, send next) (*http.Response, error) {
	response, err := send(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	body := bufio.NewReader(http.MaxBytesReader(nil, response.Body, maxReply))
	c.header = response.Header
	if opensObject(body) {
		whole, err := io.ReadAll(body)
		if err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
		c.Whole = whole
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{body, response.Body}
	return response, nil
}

// opensObject looks past the blank lines with which gateways keep a connection alive.
func opensObject(body *bufio.Reader) bool {
	for {
		first, err := body.Peek(1)
		if err != nil || len(bytes.TrimSpace(first)) > 0 {
			return err == nil && first[0] == '{'
		}
		_, _ = body.Discard(1) // the byte is in the buffer
	}
}
