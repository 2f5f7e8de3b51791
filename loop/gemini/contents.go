package gemini

import (
	"cmp"
	"encoding/base64"
	"encoding/json"

	"google.golang.org/genai"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// unsigned is Google's stand-in for the signature of a call that has none. The SDK wants it as bytes.
var unsigned, _ = base64.URLEncoding.DecodeString("skip_thought_signature_validator")

// A speaker tells the kinds of content apart. Function responses may not share one with text.
type speaker int

const (
	user speaker = iota + 1
	model
	function
)

// contents spells out the history, joining the neighbouring parts of one speaker.
func (m *Model) contents(request loop.Request) []*genai.Content {
	var contents []*genai.Content
	var last speaker
	add := func(by speaker, parts ...*genai.Part) {
		if len(parts) > 0 && by != last {
			role := genai.RoleUser
			if by == model {
				role = genai.RoleModel
			}
			contents, last = append(contents, &genai.Content{Role: role}), by
		}
		if len(parts) > 0 {
			contents[len(contents)-1].Parts = append(contents[len(contents)-1].Parts, parts...)
		}
	}
	calls := map[string]*genai.FunctionCall{}
	for _, item := range service.PageTextInResults(request.History) {
		var part genai.Part
		switch {
		case item.Result != nil && calls[item.Call.ID] != nil:
			add(function, response(calls[item.Call.ID], item))
		case item.Raw == nil:
			add(user, message(item.Parts)...)
		case json.Unmarshal(item.Raw, &part) == nil:
			if item.Call != nil {
				calls[item.Call.ID] = part.FunctionCall
			}
			add(model, &part)
		}
	}
	if last == model {
		add(user, genai.NewPartFromText(service.GoOn))
	}
	if !secondGeneration.MatchString(m.Name()) {
		for _, content := range contents {
			signFirstCall(content)
		}
	}
	return contents
}

// signFirstCall mends a reply whose signed call was dropped, by the loop or by a gateway.
func signFirstCall(content *genai.Content) {
	for _, part := range content.Parts {
		if part.FunctionCall == nil {
			continue
		}
		if len(part.ThoughtSignature) == 0 {
			part.ThoughtSignature = unsigned
		}
		return
	}
}

func message(parts []loop.Part) (spelled []*genai.Part) {
	for _, part := range parts {
		if part.MediaType != "" {
			spelled = append(spelled, genai.NewPartFromBytes(part.Data, part.MediaType))
		} else if part.Text != "" {
			spelled = append(spelled, genai.NewPartFromText(part.Text))
		}
	}
	return spelled
}

// response answers a call under the name and the ID that the model gave it.
func response(call *genai.FunctionCall, item loop.Item) *genai.Part {
	result := item.Result
	fields, media := map[string]any{}, result.Media()
	if result.Status != loop.CallOK {
		fields["error"] = result.Text()
	} else if text := result.Text(); text != "" || item.Call.Kind != loop.Screen {
		fields["output"] = text
	}
	if item.Call.Kind == loop.Screen { // which must have a URL and a picture, even if it was not run
		fields["url"] = cmp.Or(result.URL, "about:blank")
		if media == nil {
			media = []loop.Part{service.NoPicture}
		}
	}
	if len(item.Call.Checks) > 0 {
		fields["safety_acknowledgement"] = true
	}
	out := &genai.FunctionResponse{ID: call.ID, Name: call.Name, Response: fields}
	for _, part := range media {
		out.Parts = append(out.Parts, genai.NewFunctionResponsePartFromBytes(part.Data, part.MediaType))
	}
	return &genai.Part{FunctionResponse: out}
}
