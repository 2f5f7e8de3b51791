package fakemodel

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// A Script plays the model. It may block, and is called concurrently if requests are.
type Script func(*Request) Reply

// Turns plays one reply a turn, from the start in each conversation, and then says "Done.".
func Turns(replies ...Reply) Script {
	return func(r *Request) Reply {
		if r.Turn > len(replies) {
			return Say("Done.")
		}
		return replies[r.Turn-1]
	}
}

// Sequence plays one reply a request, whichever conversation it belongs to and
// whether or not it is a retry, and then says "Done.".
func Sequence(replies ...Reply) Script {
	var served atomic.Int64
	return func(*Request) Reply {
		return Turns(replies...)(&Request{Turn: int(served.Add(1))})
	}
}

// A Request is what the model was sent, in the same form for every vendor.
type Request struct {
	// Done is closed when the client has gone.
	Done        <-chan struct{}
	Header      http.Header
	Body        gjson.Result
	Model, Path string
	// Turn is 1 for the first request of a conversation.
	Turn int
	// Task is the conversation's first message.
	Task         string
	Instructions string
	// Tools holds each tool's name, or else its type.
	Tools []string
	// Results and Messages are those that are new since the model last spoke.
	Results  []Result
	Messages []string
	// Screen is the conversation's latest picture, and zero before the first.
	Screen screenshot.Frame

	// method follows the model in one of Google's paths.
	method          string
	images          int
	droppedThinking bool
}

// Told returns all the new text, of results and messages alike.
func (r *Request) Told() string {
	var texts []string
	for _, result := range r.Results {
		texts = append(texts, result.Text)
	}
	return strings.Join(append(texts, r.Messages...), "\n")
}

// A Result is the answer to a call.
type Result struct {
	CallID string
	Text   string
	// Failed is never set for OpenAI's computer, whose errors come as messages.
	Failed bool
	Images []screenshot.Frame
	Files  int
}

// A Reply is one response. The zero value is an empty one.
type Reply struct {
	items   []item
	ending  ending
	status  int
	code    string
	message string
	header  http.Header
}

type ending int

const (
	whole ending = iota
	incomplete
	paused
	broken
	failedLate
	failedBare
	overflowed
)

type itemKind int

const (
	answer itemKind = iota
	commentary
	reasoning
	refusal
	computer
	function
	freeText
	shell
	raw
)

type item struct {
	kind     itemKind
	id       string
	name     string
	text     string
	actions  []actions.Action
	commands []string
	flag     string
}

func one(it item) Reply { return Reply{items: []item{it}} }

// Say gives a final answer.
func Say(text string) Reply { return one(item{kind: answer, text: text}) }

// Comment says something along the way.
func Comment(text string) Reply { return one(item{kind: commentary, text: text}) }

// Think shows reasoning.
func Think(text string) Reply { return one(item{kind: reasoning, text: text}) }

// Refuse refuses the task.
func Refuse(text string) Reply { return one(item{kind: refusal, text: text}) }

// Act uses the computer: in one call at OpenAI, and in one for each action elsewhere.
func Act(batch ...actions.Action) Reply { return one(item{kind: computer, actions: batch}) }

// Look asks for a screenshot.
func Look() Reply { return Act(actions.Action{Kind: actions.Screenshot}) }

// Click is a left click, for [Act].
func Click(x, y int) actions.Action {
	return actions.Action{Kind: actions.Click, Button: actions.Left, At: &actions.Point{X: x, Y: y}}
}

// Type is typing, for [Act].
func Type(text string) actions.Action { return actions.Action{Kind: actions.Type, Text: text} }

// Press is a chord, for [Act].
func Press(keys ...string) actions.Action { return actions.Action{Kind: actions.Keypress, Keys: keys} }

// Call calls a function. The arguments are sent as they are, JSON or not.
func Call(name, arguments string) Reply {
	return one(item{kind: function, name: name, text: arguments})
}

// CallText calls a free-text tool.
func CallText(name, text string) Reply { return one(item{kind: freeText, name: name, text: text}) }

// Shell calls the vendor's own shell tool.
func Shell(commands ...string) Reply { return one(item{kind: shell, commands: commands}) }

// GiveUp calls give_up.
func GiveUp(reason string) Reply { return Call("give_up", encode(object{"reason": reason})) }

// Raw sends an output item, a content block, a part or a message in the vendor's own JSON.
func Raw(json string) Reply { return one(item{kind: raw, text: json}) }

// Fail answers with an HTTP error. It asks for a retry after a millisecond, to keep tests quick.
func Fail(status int, code, message string) Reply {
	return Reply{status: status, code: code, message: message, header: http.Header{"Retry-After-Ms": {"1"}}}
}

// FailLate reports an error inside a response that began well.
func FailLate(code, message string) Reply {
	return Reply{ending: failedLate, code: code, message: message}
}

// ReasonLast has a [FailLate] come as on Azure: a failure without a reason, and then, if there is a code, the error.
func (r Reply) ReasonLast() Reply { r.ending = failedBare; return r }

// Overflowed has Anthropic stop because the context window is full.
func (r Reply) Overflowed() Reply { r.ending = overflowed; return r }

// And adds the items of more replies.
func (r Reply) And(more ...Reply) Reply {
	r.items = append([]item(nil), r.items...)
	for _, other := range more {
		r.items = append(r.items, other.items...)
	}
	return r
}

// WithID sets the ID of the last call.
func (r Reply) WithID(id string) Reply {
	r = r.And()
	r.items[len(r.items)-1].id = id
	return r
}

// Flagged puts a safety check of OpenAI's or Gemini's on the last call.
func (r Reply) Flagged(message string) Reply {
	r = r.And()
	r.items[len(r.items)-1].flag = message
	return r
}

// WithHeader replaces the response's headers.
func (r Reply) WithHeader(name, value string) Reply {
	r.header = http.Header{name: {value}}
	return r
}

// Incomplete has the reply run out of output tokens.
func (r Reply) Incomplete() Reply { r.ending = incomplete; return r }

// Paused has Anthropic stop with pause_turn.
func (r Reply) Paused() Reply { r.ending = paused; return r }

// Broken ends the response before its last bytes.
func (r Reply) Broken() Reply { r.ending = broken; return r }

type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic("fakemodel: the script gave bad JSON: " + err.Error())
	}
	return string(data)
}
