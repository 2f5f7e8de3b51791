package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// A stored is what the history keeps of a reply: its words, or one of its calls.
type stored struct {
	Text string `json:"text,omitempty"`
	// Details is OpenRouter's reasoning_details. It holds signatures, so it is kept as a string that nothing rewrites.
	Details   string `json:"details,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	// Written is the call as the model wrote it into its text, if it did.
	Written *stored `json:"written,omitempty"`
}

func (s stored) raw() json.RawMessage {
	raw, _ := json.Marshal(s) // it is all strings
	return raw
}

// asText spells a call for a model that makes them in its text.
func (s stored) asText() string {
	if s.Written != nil {
		return s.Written.Text
	}
	return fmt.Sprintf("<tool_call>\n{\"name\": %q, \"arguments\": %s}\n</tool_call>", s.Name, s.Arguments)
}

// A message is spelled here, because the SDK's types lack what other servers add.
type message struct {
	Role       string          `json:"role"`
	Content    content         `json:"content"`
	ToolCalls  []any           `json:"tool_calls,omitempty"`
	ToolCallID string          `json:"tool_call_id,omitempty"`
	Details    json.RawMessage `json:"reasoning_details,omitempty"`
}

// content is one string unless it has pictures, since many chat templates take nothing else.
type content []loop.Part

func (c content) MarshalJSON() ([]byte, error) {
	output := loop.Output{Parts: c}
	if output.Media() == nil {
		return json.Marshal(output.Text())
	}
	var parts []any
	for _, part := range c {
		if part.IsImage() {
			parts = append(parts, map[string]any{"type": "image_url", "image_url": map[string]string{"url": part.DataURL()}})
		} else if part.Text != "" {
			parts = append(parts, map[string]string{"type": "text", "text": part.Text + "\n"})
		}
	}
	return json.Marshal(parts)
}

// A transcript joins the neighbouring parts of one role, since some chat templates demand that roles alternate.
type transcript []*message

func (t *transcript) add(role string, parts ...loop.Part) *message {
	if len(*t) == 0 || (*t)[len(*t)-1].Role != role || role == "tool" {
		*t = append(*t, &message{Role: role})
	}
	last := (*t)[len(*t)-1]
	last.Content = append(last.Content, parts...)
	return last
}

func (p prompt) messages() transcript {
	var t transcript
	if system := p.system(); system != "" {
		t.add("system", loop.Text(system))
	}
	// A tool's message takes only text, so the pictures follow the turn's results in one of the user's.
	var pictures []loop.Part
	history := service.PageTextInResults(p.History)
	for i, item := range history {
		switch {
		case item.Raw != nil:
			p.addReply(&t, item)
		case item.Parts != nil:
			t.add("user", item.Parts...)
		case item.Result != nil:
			p.addResult(&t, item)
			pictures = append(pictures, item.Result.Media()...)
		}
		if pictures != nil && (i+1 == len(history) || history[i+1].Result == nil) {
			t.add("user", pictures...)
			pictures = nil
		}
	}
	if len(t) > 0 && t[len(t)-1].Role == "assistant" {
		t.add("user", loop.Text(service.GoOn))
	}
	t.keepPictures(p.maxPictures)
	return t
}

func (p prompt) addReply(t *transcript, item loop.Item) {
	var s stored
	if json.Unmarshal(item.Raw, &s) != nil {
		return
	}
	reply := t.add("assistant", loop.Text(s.Text))
	switch {
	case s.Details != "":
		reply.Details = json.RawMessage(s.Details)
	case item.Call == nil:
	case p.family.format == ToolCalls:
		called := map[string]string{"name": s.Name, "arguments": s.Arguments}
		reply.ToolCalls = append(reply.ToolCalls, map[string]any{"id": item.Call.ID, "type": "function", "function": called})
	default:
		t.add("assistant", loop.Text(s.asText()))
	}
}

func (p prompt) addResult(t *transcript, item loop.Item) {
	text := cmp.Or(strings.TrimSpace(item.Result.Text()), "OK")
	if item.Result.Status != loop.CallOK {
		text = "Error: " + text
	}
	if p.family.format == ToolCalls {
		t.add("tool", loop.Text(text)).ToolCallID = item.Call.ID
		return
	}
	// A page must not be able to close the tag and go on in the user's voice.
	text = strings.ReplaceAll(text, "</tool_response", "<\\/tool_response")
	t.add("user", loop.Text("<tool_response>\n"+text+"\n</tool_response>"))
}

// keepPictures leaves the latest pictures, and puts a word in the place of the others and of files.
func (t transcript) keepPictures(limit int) {
	for _, message := range slices.Backward(t) {
		for i, part := range slices.Backward(message.Content) {
			switch {
			case part.IsImage() && limit > 0:
				limit--
			case part.IsImage():
				message.Content[i] = loop.Text("[An older picture was here.]")
			case part.MediaType != "":
				message.Content[i] = loop.Text(fmt.Sprintf("[%s is left out: this server takes no files.]", cmp.Or(part.Name, "A file")))
			}
		}
	}
}
