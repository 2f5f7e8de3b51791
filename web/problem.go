package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/session"
)

const (
	maxBody     = 2 << 20
	bodyTimeout = 30 * time.Second
)

// problem is an RFC 9457 problem document, and an error.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" jsonschema:"The cause and the fix."`
}

func (p *problem) Error() string { return p.Detail }

func problemf(status int, format string, args ...any) *problem {
	return &problem{"about:blank", http.StatusText(status), status, fmt.Sprintf(format, args...)}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, session.ErrNoModel), errors.Is(err, session.ErrNoChrome): // first: a bad config is not the client's fault
		return http.StatusServiceUnavailable
	case errors.Is(err, session.ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, session.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, session.ErrConflict):
		return http.StatusConflict
	case errors.Is(err, session.ErrFull):
		return http.StatusTooManyRequests
	case errors.Is(err, session.ErrNoApp):
		return http.StatusBadGateway
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout
	}
	return http.StatusInternalServerError
}

func (s *Server) writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	p, ok := errors.AsType[*problem](err)
	if !ok {
		p = problemf(statusOf(err), "%s", s.sessions.redact(err.Error()))
	}
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "5")
	case http.StatusInternalServerError:
		if r.Context().Err() == nil {
			s.log.Error("request failed", "route", r.Pattern, "error", err)
		}
	}
	writeJSON(w, p.Status, "application/problem+json", p)
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, body any) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(clientTimeout)) // not every ResponseWriter can
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}

// readJSON decodes a body strictly: a field that is ignored would be a wish that is silently not met.
func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return problemf(http.StatusRequestEntityTooLarge, "the body is larger than %d MB", maxBody>>20)
	} else if err != nil {
		return problemf(http.StatusBadRequest, "the body could not be read: %v", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(into); err == nil && !errors.Is(decoder.Decode(new(any)), io.EOF) {
		err = errors.New("more follows the first JSON value")
	}
	if err != nil {
		return problemf(http.StatusBadRequest, "%.300s (/openapi.json describes this request)", explain(err))
	}
	return nil
}

// explain words a decoding error without Go's names.
func explain(err error) string {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return "the body is empty: send a JSON object"
	case !ok:
		return "the body cannot be read: " + strings.TrimPrefix(err.Error(), "json: ")
	case wrong.Field == "":
		return "the body must be a JSON object, not " + wrong.Value
	}
	want := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Int: "a whole number",
		reflect.Float64: "a number", reflect.Slice: "an array",
	}[wrong.Type.Kind()]
	if want == "" {
		want = "an object"
	}
	return fmt.Sprintf("the field %q must be %s, not %s", wrong.Field, want, wrong.Value)
}

// queryInt reads a whole number within bounds from the query.
func queryInt(r *http.Request, name string, fallback, least, most int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, problemf(http.StatusBadRequest, "%s is %.40q: give a whole number from %d to %d", name, text, least, most)
	}
	return n, nil
}
