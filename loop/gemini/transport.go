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

// A transport carries one request. It stands in for the middleware that this SDK lacks.
type transport struct {
	send    func(*http.Request) (*http.Response, error)
	capture service.Capture
	body    io.Closer
	lines   *bufio.Reader
	// unread is the rest of the present line.
	unread []byte
	// readErr is kept from the SDK, which would print it to standard error.
	readErr error
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := service.Intercept(request, func(request *http.Request) (*http.Response, error) {
		return t.capture.Catch(request, t.send)
	})
	if err != nil {
		return nil, err
	}
	t.body, t.lines = response.Body, bufio.NewReader(response.Body)
	response.Body = t
	if t.capture.Whole != nil {
		response.Body = io.NopCloser(bytes.NewReader(t.capture.Whole))
		_ = t.body.Close() // it has been read to its end
	}
	return response, nil
}

// notData matches the lines of an event stream that the SDK takes for errors, such as a gateway's keep-alive comments.
var notData = regexp.MustCompile(`^(event|id|retry)?:`)

func (t *transport) Read(p []byte) (int, error) {
	for len(t.unread) == 0 {
		line, err := t.lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			t.readErr = err
		}
		if t.readErr != nil || len(line) == 0 {
			return 0, io.EOF
		}
		if !notData.Match(line) && len(bytes.TrimSpace(line)) > 0 {
			t.unread = append(bytes.TrimSpace(line), "\n\n"...)
		}
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *transport) Close() error { return t.body.Close() }

// wholeFault returns the error that a gateway sent in one piece, with a status of 200.
func (t *transport) wholeFault() error {
	if gjson.GetBytes(t.capture.Whole, "error").IsObject() {
		return service.ReadFault(string(t.capture.Whole))
	}
	return nil
}
