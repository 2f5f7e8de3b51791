// Package trace keeps what happened in a session: numbered events in an append-only JSON Lines
// file, and screenshots stored once by content. The terminal, the dashboard and reports all read it.
package trace

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
)

// Version is the format that this package writes, and the newest that it reads.
const Version = 1

// Body is an event's content: one of the types in Types, by value.
type Body any

// Types gives the Go type of each kind of event, by the name that it has on disk and on the wire.
var Types = map[string]reflect.Type{
	"session_started":    reflect.TypeFor[SessionStarted](),
	"session_resumed":    reflect.TypeFor[SessionResumed](),
	"session_ended":      reflect.TypeFor[SessionEnded](),
	"status":             reflect.TypeFor[StatusChanged](),
	"task_started":       reflect.TypeFor[TaskStarted](),
	"task_ended":         reflect.TypeFor[TaskEnded](),
	"model_started":      reflect.TypeFor[ModelStarted](),
	"model_delta":        reflect.TypeFor[ModelDelta](),
	"model_retry":        reflect.TypeFor[ModelRetry](),
	"model_text":         reflect.TypeFor[ModelText](),
	"model_ended":        reflect.TypeFor[ModelEnded](),
	"call_started":       reflect.TypeFor[CallStarted](),
	"call_ended":         reflect.TypeFor[CallEnded](),
	"action_started":     reflect.TypeFor[ActionStarted](),
	"action_ended":       reflect.TypeFor[ActionEnded](),
	"screenshot":         reflect.TypeFor[Screenshot](),
	"note":               reflect.TypeFor[Note](),
	"message":            reflect.TypeFor[Message](),
	"approval_requested": reflect.TypeFor[ApprovalRequested](),
	"approval_answered":  reflect.TypeFor[ApprovalAnswered](),
	"console":            reflect.TypeFor[Console](),
	"exception":          reflect.TypeFor[Exception](),
	"request":            reflect.TypeFor[Request](),
	"navigation":         reflect.TypeFor[Navigation](),
	"download":           reflect.TypeFor[Download](),
	"blocked":            reflect.TypeFor[Blocked](),
	"step_started":       reflect.TypeFor[StepStarted](),
	"step_ended":         reflect.TypeFor[StepEnded](),
}

var typeNames = func() map[reflect.Type]string {
	names := make(map[reflect.Type]string, len(Types))
	for name, t := range Types {
		names[t] = name
	}
	return names
}()

// Event is one line of a trace. In JSON the body's fields stand beside seq, time and type.
type Event struct {
	Seq  int // counts from 1 without gaps
	Time time.Time
	Body Body // nil for a type that this version does not know
}

type header struct {
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`
	Type string    `json:"type"`
}

// MarshalJSON implements [json.Marshaler].
func (e Event) MarshalJSON() ([]byte, error) {
	name, ok := typeNames[reflect.TypeOf(e.Body)]
	if !ok {
		return nil, fmt.Errorf("%T is not an event", e.Body)
	}
	line, err := json.Marshal(header{e.Seq, e.Time, name})
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(e.Body)
	if err != nil || string(body) == "{}" {
		return line, err
	}
	line[len(line)-1] = ','
	return append(line, body[1:]...), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (e *Event) UnmarshalJSON(line []byte) error {
	var h header
	if err := json.Unmarshal(line, &h); err != nil {
		return err
	}
	*e = Event{Seq: h.Seq, Time: h.Time}
	t, known := Types[h.Type]
	if !known {
		return nil
	}
	body := reflect.New(t)
	if err := json.Unmarshal(line, body.Interface()); err != nil {
		return fmt.Errorf("%s event: %w", h.Type, err)
	}
	e.Body = body.Elem().Interface()
	return nil
}

// Millis is a duration that JSON spells in milliseconds, to a tenth.
type Millis time.Duration

// Since is the time that has passed since start.
func Since(start time.Time) Millis { return Millis(time.Since(start)) }

// MarshalJSON implements [json.Marshaler].
func (m Millis) MarshalJSON() ([]byte, error) {
	tenths := math.Round(float64(m) / float64(100*time.Microsecond))
	return strconv.AppendFloat(nil, tenths/10, 'f', -1, 64), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Millis) UnmarshalJSON(data []byte) error {
	var ms float64
	err := json.Unmarshal(data, &ms)
	*m = Millis(math.Round(ms * float64(time.Millisecond)))
	return err
}
