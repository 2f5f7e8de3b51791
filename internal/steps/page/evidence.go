package page

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// maxEvidence is how many of the last requests, and of the last errors, a failure lists.
const maxEvidence = 50

func (p *Page) evidence(ctx context.Context) verdict.Evidence {
	outline, err := p.Outline(ctx)
	if err != nil {
		outline = "It could not be read: " + err.Error()
	}
	var requests, console []string
	calls, _ := p.Log.Calls(ctx)
	for _, call := range calls {
		switch {
		case call.Failed() && call.ResponseBody != "":
			requests = append(requests, p.Shown(call.String())+"\n  answer: "+p.Excerpt(call.ResponseBody))
		case call.Failed() || Asked(call.Request):
			requests = append(requests, p.Shown(call.String()))
		}
	}
	events := p.Log.Recent(ctx)
	for _, message := range ConsoleErrors(events.Console) {
		console = append(console, p.Shown(message.Text))
	}
	for _, exception := range events.Exceptions {
		console = append(console, "uncaught: "+p.Shown(exception.Text))
	}
	return verdict.Evidence{Outline: p.Redact(outline), Requests: lastOf(requests), Console: lastOf(console)}
}

func lastOf(lines []string) []string {
	earlier := len(lines) - maxEvidence
	if earlier <= 0 {
		return lines
	}
	return append([]string{fmt.Sprintf("(%d earlier ones are only in the trace)", earlier)}, lines[earlier:]...)
}
