package web

import (
	"net/http"
	"slices"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/web/internal/mcptools"
)

const oneSession = "/v1/sessions/{id}"

var (
	afterParameter = parameter{"after", "integer", "Leave out the events up to and including this seq."}
	limitParameter = parameter{"limit", "integer", "The most events to return; by default as many as fit in 16 MB."}
	waitParameter  = parameter{"wait", "string", "How long to wait for a running task to end, such as 30s; at most 10m."}
)

// routes lists every route, each with the part that answers it.
func (s *Server) routes(config Config) (all []route) {
	status := statusAPI{sessions: s.sessions, version: config.Version, log: s.log}
	sessions := sessionAPI{sessions: s.sessions, steps: s.steps}
	files := traceFiles{sessions: s.sessions, scaling: make(chan struct{}, thumbnailsAtOnce), log: s.log}
	tests := suiteAPI{control: config.Suite, guard: s.guard}
	description := plain(func(*http.Request) (object, error) { return describe(all, config.Version) })
	stream := endpoint{handle: s.viewers.serve, status: http.StatusSwitchingProtocols}
	return slices.Concat(status.routes(), sessions.routes(), files.routes(), tests.routes(), editorAPI{s.sessions}.routes(), []route{
		on("GET /openapi.json", "describe", description, "This description."),
		on("/mcp", "", raw("", asHandler(mcptools.NewHandler(s.mcp))), ""),
		on("GET "+oneSession+"/stream", "stream", stream,
			"A websocket: events as text, stored then live; live frames as binary JPEGs; input during a take-over.", streamParameters...),
	})
}

func (a statusAPI) routes() []route {
	return []route{
		on("GET /healthz", "health", plain(a.health), "Says that the process lives.").openTo(probes),
		on("GET /readyz", "ready", plain(a.ready), "Says that a browser answers; 503 if none does.").openTo(probes),
		on("GET /metrics", "metrics", raw("text/plain", asHandler(metrics(a.sessions.manager))), "Metrics for Prometheus."),
		on("GET /v1/info", "info", plain(a.info), "What this server offers."),
	}
}

func (a sessionAPI) routes() []route {
	return []route{
		on("POST /v1/sessions", "createSession", withBody(http.StatusCreated, a.create),
			"Opens a session. With a task the model drives it; without, the caller does."),
		on("GET /v1/sessions", "listSessions", plain(a.list), "Lists live and stored sessions, newest first.", listParameters...),
		on("GET "+oneSession, "getSession", plain(a.get), "One session, with its result once its task has ended.", waitParameter),
		on("DELETE "+oneSession, "endSession", plain(a.end), "Stops a session and frees its place. Its trace stays."),
		on("POST "+oneSession+"/actions", "act", withBody(http.StatusOK, a.act),
			"Runs actions in order, up to the first that fails, and returns the settled screenshot."),
		on("POST "+oneSession+"/messages", "sendMessage", withBody(http.StatusAccepted, a.send),
			"Tells the model something before its next turn. On an idle session it starts a task."),
		on("POST "+oneSession+"/pause", "pause", a.steer((*session.Session).Pause), "Holds the task before its next action."),
		on("POST "+oneSession+"/advance", "advance", a.steer((*session.Session).Step), "Lets one action pass, and pauses again."),
		on("POST "+oneSession+"/resume", "resume", a.steer((*session.Session).Continue), "Ends a pause."),
		on("POST "+oneSession+"/stop", "stopTask", a.steer((*session.Session).Stop), "Cancels the task. The browser stays open."),
		on("POST "+oneSession+"/approvals/{approval}", "answerApproval", withBody(http.StatusOK, a.answer),
			"Approves or denies a call that waits for consent."),
		on("GET "+oneSession+"/events", "listEvents", plain(a.events), "The trace. seq counts from 1 without gaps.", afterParameter, limitParameter),
		on("POST "+oneSession+"/steps", "runSteps", withBody(http.StatusOK, a.runSteps), "Runs steps as a test file spells them, and gives each one's verdict."),
	}
}

func (f traceFiles) routes() []route {
	return []route{
		on("GET "+oneSession+"/images/{name}", "getImage", raw("image/*", f.image), "A screenshot of the trace.", imageParameters...).openTo(withImageKey),
		on("GET "+oneSession+"/downloads", "listDownloads", plain(f.downloads), "The files that the page has downloaded."),
		on("GET "+oneSession+"/downloads/{name}", "getDownload", raw("application/octet-stream", f.download), "One downloaded file."),
		on("GET "+oneSession+"/trace.zip", "getTrace", raw("application/zip", f.zip), "The whole trace, for `pillion view`."),
	}
}
