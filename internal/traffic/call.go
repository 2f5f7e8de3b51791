// Package traffic reads a page log as the calls that the page made.
//
// It opens envelopes, so that one call is one [Call] whatever its batch or protocol. It classes each call once, and
// keeps the reason. Expectations, traces and replays all ask it whether a request wrote and whether it failed.
// Everything here is a pure function of the log.
package traffic

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
)

// The methods of the calls that are no HTTP requests.
const (
	MethodSend   = "SEND"   // a message on a websocket
	MethodStore  = "STORE"  // a value put into local storage or IndexedDB
	MethodRemove = "REMOVE" // a value taken out of it
)

// A Protocol is a kind of envelope. The zero value is none: the request is the call.
type Protocol string

// The protocols.
const (
	GraphQL      Protocol = "GraphQL"
	JSONRPC      Protocol = "JSON-RPC"
	TRPC         Protocol = "tRPC"
	ServerAction Protocol = "server action"
	Livewire     Protocol = "Livewire"
	GRPC         Protocol = "gRPC" // gRPC-web, Connect and Twirp
)

// A Kind says what a call does to the app.
type Kind string

// The kinds.
const (
	Read  Kind = "read"
	Write Kind = "write"
	// Unclear is a call that cannot be told from a read, such as a server action or a socket's message.
	Unclear Kind = "read or write"
	// Refresh renews a sign-in, whenever that is due.
	Refresh Kind = "sign-in refresh"
)

// An Outcome says what the app made of a call.
type Outcome string

// The outcomes.
const (
	Accepted Outcome = "accepted"
	Refused  Outcome = "refused"
	// Unknown is for a call with no answer, or one whose answer may hold an error and could not be read.
	Unknown Outcome = "unknown"
)

// A Call is one thing that the page asked or told: a request, one call of a batch, a socket's message or a storage write.
type Call struct {
	// Request is what it travelled in. For a message or a storage write, only the fields that apply are set.
	browser.Request
	// Origin and Ours are what [App.Place] says of it.
	Origin string
	Ours   bool
	// Path is that of its address. For storage it is the area and the key.
	Path string
	// Operation is its name within its envelope, if it has one that lasts from build to build.
	Protocol  Protocol
	Operation string
	// Mutates names the fields that a GraphQL mutation calls, if its text was sent.
	Mutates string
	// Body is what it carried, as JSON: a form's fields, an operation's variables, or the query if there is no body.
	Body gjson.Result
	// Answer is its own part of the response, as JSON. For local storage it is what the key held before.
	Answer gjson.Result

	Kind Kind
	// Idle marks a call that the page makes whatever a person does, as a poll is.
	Idle bool
	// Retried marks one that was turned away for a stale sign-in or an unknown query hash, and then sent again.
	Retried bool
	// Telemetry marks a report to a service that only watches the app.
	Telemetry bool
	// Event is what a call to an app's own analytics reports.
	Event string
	// Why is the reason for Kind, Idle and Retried.
	Why string

	Outcome Outcome
	// Complaint is the error that its answer holds, if it holds one.
	Complaint string
	// Replied marks a socket's message after which a frame came on that socket.
	Replied bool

	// besideClock marks a write that an action sent on the route of a clock that was running, as Save does beside an autosave.
	besideClock bool
	// inline are the arguments that stand in a GraphQL document and not among its variables.
	inline gjson.Result
	// parsed is shared by the copies of a call, so that each body is taken apart once.
	parsed *parsed
}

// Writes reports whether the call may have changed something.
func (c Call) Writes() bool { return c.Kind != Read }

// IsHTTP reports whether the call is a request, or a part of one.
func (c Call) IsHTTP() bool { return c.Method != MethodSend && !c.IsStorage() }

// IsStorage reports whether the call is a write to local storage or IndexedDB.
func (c Call) IsStorage() bool { return c.Method == MethodStore || c.Method == MethodRemove }

// Failed reports whether the call was refused or never got through, and no retry made up for that.
func (c Call) Failed() bool {
	return !c.Retried && (c.Outcome == Refused || c.Status == 0 && c.Error != "" && !c.Outlived)
}

// ServerError reports whether the app itself failed at a page load or a write, and not at a poll or a refresh.
func (c Call) ServerError() bool {
	matters := c.Type == "Document" || c.Kind == Write || c.Kind == Unclear
	return c.Ours && c.ServerFailed() && c.AnsweredBy != browser.ByMock && matters && (!c.Idle || c.besideClock)
}

// SameRoute reports whether two calls ask the same thing of the same address, whatever they carry.
func (c Call) SameRoute(other Call) bool {
	return c.Method == other.Method && c.Origin == other.Origin && c.Path == other.Path && c.Operation == other.Operation &&
		c.ActionID() == other.ActionID()
}

// ActionID tells the server actions of one build apart. It is empty for any other call.
func (c Call) ActionID() string { return c.RequestHeaders.Get(actionHeader) }

// Route names the call without its answer: "POST /graphql AddItem".
func (c Call) Route() string { return SpellRoute(c.Method, c.Origin, c.Path, c.Operation) }

// SpellRoute writes a route as reports show it.
func SpellRoute(method, origin, path, operation string) string {
	if origin != "" {
		path = origin + ":" + path
	}
	return strings.TrimSpace(method + " " + path + " " + operation)
}

func (c Call) String() string {
	text := c.Route()
	switch {
	case c.IsHTTP() && c.Status == 0:
		return text + " → " + cmp.Or(c.Error, "no answer")
	case c.IsHTTP():
		text += fmt.Sprintf(" → %d", c.Status)
	case c.Complaint != "":
		text += " → refused"
	}
	if c.Complaint != "" {
		return fmt.Sprintf("%s, saying %.200q", text, c.Complaint)
	}
	if c.IsHTTP() && c.Outcome == Unknown {
		return fmt.Sprintf("%s, with an answer that %s", text, c.ResponseGap)
	}
	return text
}

// class gives the call its kind, and the reason.
func (c *Call) class(kind Kind, why string) { c.Kind, c.Why = kind, why }
