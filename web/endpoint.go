package web

import (
	"net/http"
	"reflect"
)

// A route is both served and described from this one value, so the two cannot disagree.
type route struct {
	pattern string
	name    string // the operation's id; a route without one is left out of the description
	summary string
	query   []parameter
	access  access
	endpoint
}

// on makes a route that needs the token.
func on(pattern, name string, e endpoint, summary string, query ...parameter) route {
	return route{pattern: pattern, name: name, summary: summary, query: query, endpoint: e}
}

func (r route) openTo(who access) route {
	r.access = who
	return r
}

type parameter struct{ name, kind, description string }

type endpoint struct {
	handle   handler
	status   int
	request  reflect.Type // nil without a body
	response reflect.Type // nil unless the answer is JSON
	media    string
}

// withBody makes an endpoint of a function from one JSON value to another.
func withBody[In, Out any](status int, answer func(*http.Request, In) (Out, error)) endpoint {
	e := endpoint{status: status, request: reflect.TypeFor[In](), response: reflect.TypeFor[Out](), media: "application/json"}
	e.handle = func(w http.ResponseWriter, r *http.Request) error {
		var in In
		if _, none := any(in).(noBody); !none {
			if err := readJSON(w, r, &in); err != nil {
				return err
			}
		}
		out, err := answer(r, in)
		if err == nil {
			writeJSON(w, status, e.media, out)
		}
		return err
	}
	return e
}

type noBody struct{}

// plain is withBody for a request without one.
func plain[Out any](answer func(*http.Request) (Out, error)) endpoint {
	e := withBody(http.StatusOK, func(r *http.Request, _ noBody) (Out, error) { return answer(r) })
	e.request = nil
	return e
}

func raw(media string, handle handler) endpoint {
	return endpoint{handle: handle, status: http.StatusOK, media: media}
}
