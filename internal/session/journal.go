package session

import (
	"cmp"
	"time"

	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// deltaInterval is how often streamed text is written. An event for each token would be most of the trace.
const deltaInterval = 100 * time.Millisecond

// journal is a session as [loop.Journal].
type journal struct {
	session *Session
	turn    int
	pending trace.ModelDelta
	written time.Time
}

func (j *journal) Record(event loop.Event) error {
	body := j.translate(event)
	if body == nil {
		return nil
	}
	_, err := j.session.trace.record(body)
	return err
}

func (j *journal) translate(event loop.Event) trace.Body {
	switch e := event.(type) {
	case loop.Told:
		if !e.FromUser { // a person's words are in the trace from the moment they were sent
			return trace.Note{Kind: "told", Text: e.Text}
		}
	case loop.Asked:
		j.turn, j.pending, j.written = e.Turn, trace.ModelDelta{}, time.Time{}
		return trace.ModelStarted{Turn: e.Turn}
	case loop.Delta:
		return j.gather(e)
	case loop.Retried:
		j.pending = trace.ModelDelta{}
		return trace.ModelRetry{Turn: j.turn, Attempt: e.Attempt, Wait: trace.Millis(e.Wait), Error: e.Reason}
	case loop.Said:
		return trace.ModelText{Turn: j.turn, Kind: string(e.Kind), Text: e.Text}
	case loop.Answered:
		return trace.ModelEnded{Turn: e.Turn, Duration: trace.Millis(e.Latency), Usage: trace.Usage(e.Usage), CostUSD: e.Cost}
	case loop.CallStarted:
		if e.Tool != loop.ComputerTool {
			j.session.control.set((*control.State).UseStep)
		}
		return trace.CallStarted{Call: e.ID, Tool: e.Tool, Input: e.Input}
	case loop.CallEnded:
		ended := j.callEnded(e)
		if recorder := j.session.actor.currentRecorder(); recorder != nil && e.Tool != loop.ComputerTool && !ended.Skipped {
			recorder.AfterTool(e.Tool)
		}
		return ended
	case loop.Warning:
		return trace.Note{Kind: "warning", Text: e.Text}
	}
	return nil
}

// gather collects streamed text, and returns it when it is due. What is left at a turn's end comes in its whole text.
func (j *journal) gather(delta loop.Delta) trace.Body {
	kind := "text"
	if delta.Kind == loop.Reasoning {
		kind = "reasoning"
	}
	due := j.pending
	if due.Text != "" && due.Kind != kind {
		j.pending = trace.ModelDelta{Turn: j.turn, Kind: kind, Text: delta.Text}
		return due
	}
	j.pending = trace.ModelDelta{Turn: j.turn, Kind: kind, Text: due.Text + delta.Text}
	if time.Since(j.written) < deltaInterval {
		return nil
	}
	due, j.pending, j.written = j.pending, trace.ModelDelta{}, time.Now()
	return due
}

func (j *journal) callEnded(e loop.CallEnded) trace.CallEnded {
	ended := trace.CallEnded{Call: e.ID, Tool: e.Tool, Duration: trace.Millis(e.Duration)}
	for _, image := range e.Images {
		if image.MediaType != "image/png" || e.Tool == loop.ComputerTool { // screenshots have their own events
			continue
		}
		if name, err := j.session.trace.addImage(image.Data); err == nil {
			ended.Images = append(ended.Images, name)
		}
	}
	if e.Status == loop.CallOK {
		ended.Output = e.Output
		return ended
	}
	ended.Error = cmp.Or(e.Output, string(e.Status))
	ended.Skipped = e.Status != loop.CallFailed && e.Status != loop.CallUnknown
	if ended.Skipped {
		ended.Input = e.Input
	}
	return ended
}
