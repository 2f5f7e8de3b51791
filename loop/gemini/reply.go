package gemini

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/genai"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// An answer gathers the responses of a stream, each of which brings new parts.
type answer struct {
	parts []*genai.Part
	// open holds the last part's text while more may be joined to it.
	open    strings.Builder
	finish  genai.FinishReason
	blocked genai.BlockedReason
	usage   genai.GenerateContentResponseUsageMetadata
}

func (a *answer) add(response *genai.GenerateContentResponse, live func(loop.Delta)) {
	if response.UsageMetadata != nil {
		a.usage = *response.UsageMetadata
	}
	if response.PromptFeedback != nil {
		a.blocked = cmp.Or(response.PromptFeedback.BlockReason, a.blocked)
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		return
	}
	candidate := response.Candidates[0]
	a.finish = cmp.Or(candidate.FinishReason, a.finish)
	if candidate.Content == nil {
		return
	}
	for _, part := range candidate.Content.Parts {
		if part != nil {
			a.addPart(part, live)
		}
	}
}

// addPart joins the pieces of one text, in which a secret could otherwise lie across two.
// A signature stays on a part of its own.
func (a *answer) addPart(part *genai.Part, live func(loop.Delta)) {
	if part.Text != "" {
		live(loop.Delta{Kind: speechOf(part, loop.Commentary), Text: part.Text})
	}
	joinable := func(part *genai.Part) bool { return part.Text != "" && part.ThoughtSignature == nil }
	last := len(a.parts) - 1
	if last < 0 || !joinable(part) || !joinable(a.parts[last]) || part.Thought != a.parts[last].Thought {
		a.parts = append(a.parts, part)
		a.open.Reset()
	}
	a.open.WriteString(part.Text)
	a.parts[len(a.parts)-1].Text = a.open.String()
}

// addWhole reads the reply of a gateway that does not stream.
func (a *answer) addWhole(body []byte) error {
	var response genai.GenerateContentResponse
	if err := json.Unmarshal(body, &response); err != nil {
		return err
	}
	a.add(&response, func(loop.Delta) {})
	return a.cut()
}

// cut goes by the finish reason, since a stream has no end marker.
func (a *answer) cut() error {
	if a.finish == "" && a.blocked == "" {
		return service.ErrCut
	}
	return nil
}

func speechOf(part *genai.Part, spoken loop.SpeechKind) loop.SpeechKind {
	if part.Thought {
		return loop.Reasoning
	}
	return spoken
}

var (
	refusals = []genai.FinishReason{
		genai.FinishReasonSafety, genai.FinishReasonProhibitedContent, genai.FinishReasonBlocklist, genai.FinishReasonSPII,
		genai.FinishReasonRecitation, genai.FinishReasonImageSafety, genai.FinishReasonModelArmor,
	}
	slips = []genai.FinishReason{
		genai.FinishReasonMalformedFunctionCall, genai.FinishReasonMalformedResponse, genai.FinishReasonUnexpectedToolCall,
	}
)

func (a *answer) reply(request loop.Request) loop.Reply {
	u := a.usage
	reply := loop.Reply{Usage: loop.Usage{
		InputTokens:     int(u.PromptTokenCount + u.ToolUsePromptTokenCount),
		OutputTokens:    int(u.CandidatesTokenCount + u.ThoughtsTokenCount),
		CachedTokens:    int(u.CachedContentTokenCount),
		ReasoningTokens: int(u.ThoughtsTokenCount),
	}}
	switch {
	case a.blocked != "" || slices.Contains(refusals, a.finish):
		reply.Stop, reply.Why = loop.Refused, fmt.Sprintf("The service refused to go on (%s).", cmp.Or(string(a.blocked), string(a.finish)))
	case slices.Contains(slips, a.finish):
		reply.Unfinished, reply.Notes = true, []string{"Your last call could not be read, and nothing was run. Send it again."}
		return reply
	case a.finish != genai.FinishReasonStop:
		reply.Stop, reply.Why = loop.Incomplete, fmt.Sprintf("The service cut the response off (%s).", strings.ToLower(string(a.finish)))
	}
	a.readParts(&reply, request)
	return reply
}

func (a *answer) readParts(reply *loop.Reply, request loop.Request) {
	// A turn with calls also finishes with STOP, so text is the answer only in one without.
	calls := slices.ContainsFunc(a.parts, func(part *genai.Part) bool { return part.FunctionCall != nil })
	spoken, answered := loop.Answer, false
	if calls || reply.Stop != "" {
		spoken = loop.Commentary
	}
	var said *loop.Said
	for _, part := range a.parts {
		raw, _ := json.Marshal(part) // it was decoded from JSON
		item, kind := loop.Item{Raw: raw}, speechOf(part, spoken)
		switch {
		case part.FunctionCall != nil:
			said = nil
			item.Call = readCall(part.FunctionCall, request, reply)
			if intent := gjson.GetBytes(raw, "functionCall.args.intent").Str; intent != "" && item.Call.Kind == loop.Screen {
				item.Said = &loop.Said{Kind: loop.Commentary, Text: intent}
			}
		case part.Text != "" && said != nil && said.Kind == kind: // the signed end of the text before
			said.Text += part.Text
		case part.Text != "":
			said = &loop.Said{Kind: kind, Text: part.Text}
			item.Said, answered = said, answered || kind == loop.Answer
		default:
			// The SDK cannot send an empty part back. Only a call's signature is required.
			for field := range gjson.ParseBytes(raw).Map() {
				if field != "thought" && field != "thoughtSignature" {
					reply.Warnings = append(reply.Warnings, fmt.Sprintf("The model sent a part of the unknown type %.80q, which was ignored.", field))
				}
			}
			continue
		}
		reply.Items = append(reply.Items, item)
	}
	if !calls && !answered {
		reply.Unfinished, reply.Notes = true, []string{service.EmptyTurn}
	}
}

func readCall(wire *genai.FunctionCall, request loop.Request, reply *loop.Reply) *loop.Call {
	id := cmp.Or(wire.ID, "call_"+rand.Text()) // Gemini 2.5 gives none
	arguments := []byte("{}")
	if wire.Args != nil {
		arguments, _ = json.Marshal(wire.Args) // they were decoded from JSON
	}
	var call *loop.Call
	if isAction(wire.Name) && request.Screen != (actions.Size{}) {
		call = computerCall(id, wire.Name, arguments, request.Screen)
	} else {
		name := wire.Name
		if i := slices.IndexFunc(request.Tools, func(tool loop.Tool) bool { return wireName(tool.Name, request.Tools) == name }); i >= 0 {
			name = request.Tools[i].Name
		}
		call = service.FunctionCall(id, name, string(arguments), request.Tools)
	}
	safety := gjson.GetBytes(arguments, "safety_decision")
	switch decision, why := safety.Get("decision").Str, safety.Get("explanation").Str; decision {
	case "", "regular", "allowed":
	case "blocked":
		reply.Stop, reply.Why = loop.Refused, cmp.Or(why, "The service blocked an action.")
	default: // require_confirmation, and any decision that is new
		call.Checks = []loop.SafetyCheck{{ID: id, Code: decision, Message: why}}
	}
	return call
}
