package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// A response keeps its items raw: they go back to the service as they came,
// with the fields and types that the SDK does not know.
type response struct {
	ID                string                  `json:"id"`
	Status            string                  `json:"status"`
	Store             *bool                   `json:"store"`
	Output            []json.RawMessage       `json:"output"`
	Usage             responses.ResponseUsage `json:"usage"`
	Error             json.RawMessage         `json:"error"`
	IncompleteDetails struct{ Reason string } `json:"incomplete_details"`
}

func (r response) hasError() bool { return gjson.ParseBytes(r.Error).IsObject() }

func (m *Model) read(r response, tools []loop.Tool) (loop.Reply, error) {
	reply := loop.Reply{Unfinished: true, Usage: loop.Usage{
		InputTokens:      int(r.Usage.InputTokens),
		OutputTokens:     int(r.Usage.OutputTokens),
		CachedTokens:     int(r.Usage.InputTokensDetails.CachedTokens),
		CacheWriteTokens: int(r.Usage.InputTokensDetails.CacheWriteTokens),
		ReasoningTokens:  int(r.Usage.OutputTokensDetails.ReasoningTokens),
	}}
	if r.Status == "failed" || r.hasError() {
		return reply, service.ReadFault(string(r.Error))
	}
	if r.Store == nil || *r.Store {
		reply.Cursor = r.ID
	}
	answered := answeredCalls(r.Output)
	for _, raw := range r.Output {
		item := m.item(raw, tools, &reply)
		if item.Raw == nil {
			continue
		}
		if item.Call != nil && slices.Contains(answered, item.Call.ID) {
			item.Call = nil
		}
		if item.Call != nil && gjson.GetBytes(raw, "status").Str == "incomplete" {
			r.Status = "incomplete"
		}
		reply.Items = append(reply.Items, item)
	}
	if r.Status != "completed" && r.Status != "" {
		reply.Stop, reply.Why = loop.Incomplete, fmt.Sprintf("The service cut the response off (%s).", cmp.Or(r.IncompleteDetails.Reason, r.Status))
	}
	return reply, nil
}

// answeredCalls returns the IDs of the calls that arrive with their output.
func answeredCalls(output []json.RawMessage) (ids []string) {
	for _, raw := range output {
		if strings.HasSuffix(gjson.GetBytes(raw, "type").Str, "_output") {
			ids = append(ids, gjson.GetBytes(raw, "call_id").Str)
		}
	}
	return ids
}

// item reads one output item, and notes in reply what it means for the turn.
// It returns the zero item for one that must stay out of the history.
func (m *Model) item(raw json.RawMessage, tools []loop.Tool, reply *loop.Reply) loop.Item {
	fields := gjson.ParseBytes(raw)
	text := func(path string) string { return fields.Get(path).String() }
	id := text("call_id")
	item := loop.Item{Raw: raw, Link: cmp.Or(id, text("approval_request_id"))}
	switch kind := text("type"); kind {
	case "reasoning":
		item.Said = &loop.Said{Kind: loop.Reasoning, Text: join(fields.Get("summary.#.text"), "\n\n")}
	case "message":
		item.Said = &loop.Said{Kind: speechOf(text("phase")), Text: join(fields.Get("content.#.text"), "")}
		if refusals := fields.Get(`content.#(type=="refusal")#.refusal`); len(refusals.Array()) > 0 {
			item.Said = &loop.Said{Kind: loop.Refusal, Text: join(refusals, "")}
			reply.Stop, reply.Why = loop.Refused, item.Said.Text
		}
		reply.Unfinished = reply.Unfinished && item.Said.Kind != loop.Answer
	case "computer_call":
		item.Call, item.Raw = computerCall(fields), m.replayableCall(raw)
	case "function_call":
		item.Call = &loop.Call{ID: id, Tool: text("name"), Input: cmp.Or(text("arguments"), "{}")}
	case "custom_tool_call":
		item.Call = &loop.Call{ID: id, Kind: loop.FreeText, Tool: text("name"), Input: text("input")}
	case "shell_call":
		item.Call = &loop.Call{ID: id, Kind: loop.Shell, Tool: service.NameOf(tools, loop.Shell), Input: fields.Get("action").Raw}
	case "apply_patch_call":
		item.Call = &loop.Call{ID: id, Kind: loop.Patch, Tool: service.NameOf(tools, loop.Patch), Input: fields.Get("operation").Raw}
	case "mcp_approval_request":
		item.Call = &loop.Call{ID: text("id"), Kind: loop.Hosted, Tool: text("server_label"), Input: text("name") + " " + text("arguments")}
	case "mcp_call":
		if item.Link == "" {
			reply.HostedCalls++
		}
	case "mcp_list_tools", "compaction":
	default:
		if strings.HasSuffix(kind, "_output") {
			break
		}
		reply.Warnings = append(reply.Warnings, fmt.Sprintf("The model sent an item of the unknown type %.80q, which was ignored.", kind))
		if id != "" {
			// A call of an unknown type cannot be answered, so the service must never hear of it again.
			reply.Cursor = ""
			reply.Notes = append(reply.Notes, fmt.Sprintf("Your %.80q was not run: there is no such tool.", kind))
			return loop.Item{}
		}
	}
	return item
}

func speechOf(phase string) loop.SpeechKind {
	if phase == "commentary" {
		return loop.Commentary
	}
	return loop.Answer
}

func join(list gjson.Result, separator string) string {
	var texts []string
	for _, text := range list.Array() {
		texts = append(texts, text.String())
	}
	return strings.Join(texts, separator)
}

// batchOf returns a call's actions under either version's name for them.
func batchOf(call gjson.Result) []gjson.Result {
	if batch := call.Get("actions").Array(); len(batch) > 0 {
		return batch
	}
	return call.Get("action").Array()
}

func computerCall(fields gjson.Result) *loop.Call {
	call := &loop.Call{ID: fields.Get("call_id").Str, Kind: loop.Screen, Tool: loop.ComputerTool, Wants: loop.WantScreen}
	for _, check := range fields.Get("pending_safety_checks").Array() {
		call.Checks = append(call.Checks, loop.SafetyCheck{ID: check.Get("id").Str, Code: check.Get("code").Str, Message: check.Get("message").Str})
	}
	for i, raw := range batchOf(fields) {
		var action actions.Action
		if err := json.Unmarshal([]byte(raw.Raw), &action); err != nil {
			call.Invalid = fmt.Sprintf("Action %d has a field of the wrong type, so neither it nor those after it were run: %.300s", i+1, raw.Raw)
			break
		}
		call.Actions = append(call.Actions, action)
	}
	return call
}

// replayableCall mends what the computer tool sends but does not take back:
// pending safety checks, a single action, and no action at all.
func (m *Model) replayableCall(raw json.RawMessage) json.RawMessage {
	if m.preview() {
		return raw
	}
	batch := []string{`{"type":"screenshot"}`}
	for i, action := range batchOf(gjson.ParseBytes(raw)) {
		batch = append(batch[:i], action.Raw)
	}
	// sjson fails only on a bad path, and these are fixed.
	raw, _ = sjson.DeleteBytes(raw, "pending_safety_checks")
	raw, _ = sjson.DeleteBytes(raw, "action")
	raw, _ = sjson.SetRawBytes(raw, "actions", []byte("["+strings.Join(batch, ",")+"]"))
	return raw
}
