package gemini

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop/internal/service"
)

// A transport stands in for the middleware that this SDK lacks.
type transport func(*http.Request) (*http.Response, error)

// receivedKey finds a request's [received] in its context, which is all that the SDK passes on to a transport.
type receivedKey struct{}

// received is the body of one response, and what the SDK would lose of it.
type received struct {
	capture service.Capture
	body    io.Closer
	lines   *bufio.Reader
	// unread is the rest of the present line.
	unread []byte
	// readErr is kept from the SDK, which would print it to standard error.
	readErr error
}

func (send transport) RoundTrip(request *http.Request) (*http.Response, error) {
	r := request.Context().Value(receivedKey{}).(*received)
	response, err := service.Intercept(request, func(request *http.Request) (*http.Response, error) {
		return r.capture.Catch(request, send)
	})
	if err != nil {
		return nil, err
	}
	r.body, r.lines = response.Body, bufio.NewReader(response.Body)
	response.Body = r
	if r.capture.Whole != nil {
		response.Body = io.NopCloser(bytes.NewReader(r.capture.Whole))
		_ = r.body.Close() // it has been read to its end
	}
	return response, nil
}

// notData matches the lines of an event stream that the SDK takes for errors, such as a gateway's keep-alive comments.
var notData = regexp.MustCompile(`^(event|id|retry)?:`)

func (r *received) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		line, err := r.lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			r.readErr = err
		}
		if r.readErr != nil || len(line) == 0 {
			return 0, io.EOF
		}
		if !notData.Match(line) && len(bytes.TrimSpace(line)) > 0 {
			r.unread = append(bytes.TrimSpace(line), "\n\n"...)
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *received) Close() error { return r.body.Close() }

// wholeFault returns the error that a gateway sent in one piece, with a status of 200.
func (r *received) wholeFault() error {
	if gjson.GetBytes(r.capture.Whole, "error").IsObject() {
		return service.ReadFault(string(r.capture.Whole))
	}
	return nil
}
