package web

import (
	"net/http"
	"reflect"

	"github.com/pillion-dev/pillion/internal/session"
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

func (s *Server) table() []route {
	const one = "/v1/sessions/{id}"
	after := parameter{"after", "integer", "Leave out the events up to and including this seq."}
	routes := []route{
		{"GET /healthz", "health", "Says that the process lives.", nil, probes, plain(s.health)},
		{"GET /readyz", "ready", "Says that a browser answers; 503 if none does.", nil, probes, plain(s.ready)},
		{"GET /openapi.json", "describe", "This description.", nil, withToken, plain(s.describe)},
		{"GET /metrics", "metrics", "Metrics for Prometheus.", nil, withToken, raw("text/plain", s.metrics())},
		{"/mcp", "", "", nil, withToken, raw("", s.mcpHandler())},
		{"GET /v1/info", "info", "What this server offers.", nil, withToken, plain(s.info)},
		{"GET /v1/suite", "suite", "The progress of `pillion test --watch`; 404 without a suite.", nil, withToken, plain(s.suite)},
		{"POST /v1/sessions", "createSession", "Opens a session. With a task the model drives it; without, the caller does.", nil, withToken, withBody(http.StatusCreated, s.create)},
		{"GET /v1/sessions", "listSessions", "Lists live and stored sessions, newest first.", listParameters, withToken, plain(s.list)},
		{"GET " + one, "getSession", "One session, with its result once its task has ended.", []parameter{{"wait", "string", "How long to wait for a running task to end, such as 30s; at most 10m."}}, withToken, plain(s.get)},
		{"DELETE " + one, "endSession", "Stops a session and frees its place. Its trace stays.", nil, withToken, plain(s.end)},
		{"POST " + one + "/actions", "act", "Runs actions in order, up to the first that fails, and returns the settled screenshot.", nil, withToken, withBody(http.StatusOK, s.act)},
		{"POST " + one + "/messages", "sendMessage", "Tells the model something before its next turn. On an idle session it starts a task.", nil, withToken, withBody(http.StatusAccepted, s.send)},
		{"POST " + one + "/pause", "pause", "Holds the task before its next action.", nil, withToken, s.steer((*session.Session).Pause)},
		{"POST " + one + "/advance", "advance", "Lets one action pass, and pauses again.", nil, withToken, s.steer((*session.Session).Step)},
		{"POST " + one + "/resume", "resume", "Ends a pause.", nil, withToken, s.steer((*session.Session).Continue)},
		{"POST " + one + "/stop", "stopTask", "Cancels the task. The browser stays open.", nil, withToken, s.steer((*session.Session).Stop)},
		{"POST " + one + "/approvals/{approval}", "answerApproval", "Approves or denies a call that waits for consent.", nil, withToken, withBody(http.StatusOK, s.answer)},
		{"GET " + one + "/events", "listEvents", "The trace. seq counts from 1 without gaps.", []parameter{after, {"limit", "integer", "The most events to return; by default as many as fit in 16 MB."}}, withToken, plain(s.events)},
		{"GET " + one + "/stream", "stream", "A websocket: events as text, stored then live; live frames as binary JPEGs; input during a take-over.", append([]parameter{after}, streamParameters...), withToken, endpoint{handle: s.stream, status: http.StatusSwitchingProtocols}},
		{"GET " + one + "/images/{name}", "getImage", "A screenshot of the trace.", imageParameters, withImageKey, raw("image/*", s.image)},
		{"GET " + one + "/downloads", "listDownloads", "The files that the page has downloaded.", nil, withToken, plain(s.downloads)},
		{"GET " + one + "/downloads/{name}", "getDownload", "One downloaded file.", nil, withToken, raw("application/octet-stream", s.download)},
		{"GET " + one + "/trace.zip", "getTrace", "The whole trace, for `pillion view`.", nil, withToken, raw("application/zip", s.zip)},
	}
	if s.config.Steps.Run != nil {
		steps := withBody(http.StatusOK, s.steps)
		steps.response = reflect.TypeOf(s.config.Steps.Answer)
		routes = append(routes, route{"POST " + one + "/steps", "runSteps", "Runs steps as a test file spells them, and gives each one's verdict.", nil, withToken, steps})
	}
	return routes
}
