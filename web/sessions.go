package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

const (
	maxWait = 10 * time.Minute
	maxName = 200
)

// sessionAPI answers the routes that start, steer and list sessions.
type sessionAPI struct {
	sessions *registry
	steps    *steps.Remote
}

type createRequest struct {
	URL          string            `json:"url,omitempty" jsonschema:"Where to start: http or https. May be left out if the server has a --url."`
	Task         string            `json:"task,omitempty" jsonschema:"What the model should do."`
	Name         string            `json:"name,omitempty" jsonschema:"A label for the dashboard."`
	Display      string            `json:"display,omitempty" jsonschema:"Such as 1280x800."`
	MaxTurns     int               `json:"max_turns,omitempty" jsonschema:"At most the server's own --max-turns, if it has one."`
	Secrets      []string          `json:"secrets,omitempty" jsonschema:"Which of the server's secrets may be typed; by default all."`
	Approvals    session.Approvals `json:"approvals,omitempty"`
	Paused       bool              `json:"paused,omitempty" jsonschema:"Hold the task before its first turn."`
	StorageState *savedSignIn      `json:"storage_state,omitempty" jsonschema:"A saved sign-in in Playwright's format."`
	spec.Emulation
}

// savedSignIn is not decoded strictly, since Playwright owns the format and adds to it.
type savedSignIn browser.StorageState

func (s *savedSignIn) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*browser.StorageState)(s))
}

func (c createRequest) options(source, defaultURL string) (o session.Options, err error) {
	o = session.Options{Name: c.Name, Source: source, URL: c.URL, Remote: true, Secrets: c.Secrets, Approvals: c.Approvals, State: (*browser.StorageState)(c.StorageState)}
	o.Adjust = c.Apply
	if err := c.Check(); err != nil {
		return o, err
	}
	if err := o.State.Validate(); err != nil {
		return o, fmt.Errorf("storage_state: %w", err)
	}
	if c.Display != "" {
		if o.Display, err = actions.ParseSize(c.Display); err != nil {
			return o, err
		}
	}
	start, err := actions.ParseURL(cmp.Or(c.URL, defaultURL))
	switch {
	case err != nil:
		return o, err
	case start.Host == "":
		return o, errors.New("the start URL must be http or https")
	case len(c.Name) > maxName:
		return o, fmt.Errorf("the name is longer than %d bytes", maxName)
	case c.MaxTurns < 0:
		return o, errors.New("max_turns cannot be negative")
	case c.Task != "":
		return o, session.CheckText("task", c.Task)
	case c.MaxTurns != 0 || c.Paused:
		return o, errors.New("max_turns and paused go only with a task")
	}
	return o, nil
}

func (a sessionAPI) create(r *http.Request, c createRequest) (sessionState, error) {
	source := "api"
	if r.Header.Get("Origin") != "" { // the guard lets no other page in
		source = "dashboard"
	}
	opened, err := a.sessions.open(r.Context(), source, c)
	if err != nil {
		return sessionState{}, err
	}
	return a.sessions.stateOf(opened.Trace().Summary()), nil
}

func (a sessionAPI) get(r *http.Request) (sessionState, error) {
	id := r.PathValue("id")
	if text := r.URL.Query().Get("wait"); text != "" {
		wait, err := time.ParseDuration(text)
		if err != nil || wait < 0 || wait > maxWait {
			return sessionState{}, problemf(http.StatusBadRequest, "wait is %.40q: give a time with its unit, such as 30s, of at most 10m", text)
		}
		if live := a.sessions.liveSession(id); live != nil {
			ctx, cancel := context.WithTimeout(r.Context(), wait)
			defer cancel()
			live.AwaitTask(ctx)
		}
	}
	stored, err := a.sessions.stored(id)
	if err != nil {
		return sessionState{}, err
	}
	return a.sessions.stateOf(stored.Summary), nil
}

func (a sessionAPI) end(r *http.Request) (sessionState, error) {
	id := r.PathValue("id")
	if stored, err := a.sessions.stored(id); err == nil && stored.Over() && a.sessions.liveSession(id) == nil {
		return a.sessions.stateOf(stored.Summary), nil
	}
	return a.command(r, func(live *session.Session) error { return live.Close(trace.SessionEnded{Reason: "a client ended it"}) })
}

// command does something to a live session, and returns its state after that.
func (a sessionAPI) command(r *http.Request, do func(*session.Session) error) (sessionState, error) {
	live, err := a.sessions.live(r.PathValue("id"))
	if err == nil {
		err = do(live)
	}
	if err != nil {
		return sessionState{}, err
	}
	return a.sessions.stateOf(live.Trace().Summary()), nil
}

func (a sessionAPI) steer(do func(*session.Session) error) endpoint {
	return plain(func(r *http.Request) (sessionState, error) { return a.command(r, do) })
}

type messageRequest struct {
	Text string `json:"text"`
}

func (a sessionAPI) send(r *http.Request, message messageRequest) (sessionState, error) {
	return a.command(r, func(live *session.Session) error { return live.Send(context.WithoutCancel(r.Context()), message.Text) })
}

type answerRequest struct {
	Approve *bool  `json:"approve"`
	Reason  string `json:"reason,omitempty" jsonschema:"Passed on to the model with a denial."`
}

func (a sessionAPI) answer(r *http.Request, answer answerRequest) (sessionState, error) {
	return a.command(r, func(live *session.Session) error {
		if answer.Approve == nil {
			return problemf(http.StatusBadRequest, `say "approve": true or "approve": false`)
		}
		return live.Answer(r.PathValue("approval"), loop.Decision{Approved: *answer.Approve, Reason: answer.Reason})
	})
}

type actRequest struct {
	Actions []actions.Action `json:"actions" jsonschema:"At most 200. With none, it only looks."`
}

type actResponse struct {
	Screenshot string       `json:"screenshot" jsonschema:"A PNG data URL."`
	URL        string       `json:"url"`
	Title      string       `json:"title"`
	Notes      []trace.Note `json:"notes" jsonschema:"What pixels cannot show, such as a finished download."`
	Error      *actError    `json:"error,omitempty" jsonschema:"The action that ended the batch. Those before it have run, those after it have not."`
}

type actError struct {
	Index   int    `json:"index"`
	Message string `json:"message"`
}

func (a sessionAPI) act(r *http.Request, batch actRequest) (actResponse, error) {
	live, err := a.sessions.live(r.PathValue("id"))
	if err != nil {
		return actResponse{}, err
	}
	outcome, err := live.Act(r.Context(), session.Batch{By: trace.ByCaller, Actions: batch.Actions})
	if err != nil {
		return actResponse{}, err
	}
	answer := actResponse{Screenshot: outcome.Frame.DataURL(), URL: outcome.URL, Title: outcome.Title, Notes: []trace.Note{}}
	for _, note := range outcome.Notes {
		answer.Notes = append(answer.Notes, trace.Note(note))
	}
	if failure := outcome.Failure; failure != nil {
		answer.Error = &actError{failure.Index, failure.Err.Error()}
	}
	return answer, nil
}

type stepsRequest struct {
	Steps []json.RawMessage `json:"steps" jsonschema:"Steps as a test file spells them."`
}

func (a sessionAPI) runSteps(r *http.Request, request stepsRequest) (steps.Verdicts, error) {
	live, err := a.sessions.live(r.PathValue("id"))
	if err != nil {
		return steps.Verdicts{}, err
	}
	parsed, err := a.steps.Parse(live, request.Steps)
	if err != nil {
		return steps.Verdicts{}, err
	}
	return a.steps.Run(r.Context(), live, parsed)
}
