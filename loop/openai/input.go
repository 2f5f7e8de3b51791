package openai

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

type inputItem = responses.ResponseInputItemUnionParam

// input spells out history. Unless the service can look up its own items,
// reasoning is sent only where its encrypted content is at hand.
func (m *Model) input(history []loop.Item, stored bool) []inputItem {
	var input []inputItem
	// A computer call's output has no place for an error, so that follows the turn's outputs as a message.
	var failures []inputItem
	for i, item := range history {
		var next loop.Item
		if i+1 < len(history) {
			next = history[i+1]
		}
		switch {
		case item.Result != nil:
			input = append(input, m.output(item.Call, item.Result))
			if item.Call.Kind == loop.Screen && item.Result.Status != loop.CallOK {
				failures = append(failures, message(loop.Text("Computer call "+item.Call.ID+": "+item.Result.Text())))
			}
			if next.Result == nil {
				input, failures = append(input, failures...), nil
			}
		case item.Parts != nil:
			input = append(input, m.message(item))
		case replayable(item.Raw, next.Raw != nil, stored):
			input = append(input, param.Override[inputItem](item.Raw))
		}
	}
	if len(history) == 0 || history[len(history)-1].Raw != nil {
		input = append(input, message(loop.Text(service.GoOn)))
	}
	return input
}

// replayable leaves out the reasoning that the service would refuse: that
// which led to nothing, and that which it can no longer look up.
func replayable(raw json.RawMessage, followed, stored bool) bool {
	if gjson.GetBytes(raw, "type").Str != "reasoning" {
		return true
	}
	return followed && (stored || gjson.GetBytes(raw, "encrypted_content").Str != "")
}

func message(parts ...loop.Part) inputItem {
	list := content[responses.ResponseInputContentUnionParam, responses.ResponseInputMessageContentListParam](parts)
	return responses.ResponseInputItemParamOfMessage(list, responses.EasyInputMessageRoleUser)
}

// message spells an item of the user's or the loop's. The loop's picture is the screen, whose pixels the model counts in.
func (m *Model) message(item loop.Item) inputItem {
	spelled := message(item.Parts...)
	for i, part := range item.Parts {
		if part.IsImage() && !item.FromUser && !m.preview() {
			image := responses.ResponseInputImageParam{ImageURL: openai.String(part.DataURL()), Detail: responses.ResponseInputImageDetailOriginal}
			spelled.OfMessage.Content.OfInputItemContentList[i] = responses.ResponseInputContentUnionParam{OfInputImage: &image}
		}
	}
	return spelled
}

// content spells parts for any of the SDK's lists of text, images and files, which are one on the wire.
func content[T param.ParamStruct, List ~[]T, P param.InferPtr[T]](parts []loop.Part) List {
	var list List
	for _, part := range parts {
		var spelled any = responses.ResponseInputTextParam{Text: part.Text}
		if part.IsImage() {
			spelled = responses.ResponseInputImageParam{ImageURL: openai.String(part.DataURL()), Detail: responses.ResponseInputImageDetailAuto}
		} else if part.MediaType != "" {
			spelled = responses.ResponseInputFileParam{FileData: openai.String(part.DataURL()), Filename: openai.String(cmp.Or(part.Name, "file.pdf"))}
		}
		list = append(list, param.Override[T, P](spelled))
	}
	return list
}

func (m *Model) output(call *loop.Call, result *loop.CallResult) inputItem {
	ok, text := result.Status == loop.CallOK, result.Text()
	switch call.Kind {
	case loop.Screen:
		return m.screenshot(call, result)
	case loop.Shell:
		return shellOutput(call, result)
	case loop.Patch:
		out := &responses.ResponseInputItemApplyPatchCallOutputParam{CallID: call.ID, Status: "completed", Output: openai.String(text)}
		if !ok {
			out.Status = "failed"
		}
		return inputItem{OfApplyPatchCallOutput: out}
	case loop.Hosted:
		out := &responses.ResponseInputItemMcpApprovalResponseParam{ApprovalRequestID: call.ID, Approve: ok}
		if !ok { // the service takes a reason only with a denial
			out.Reason = openai.String(text)
		}
		return inputItem{OfMcpApprovalResponse: out}
	default:
		return functionOutput(call, result)
	}
}

func (m *Model) screenshot(call *loop.Call, result *loop.CallResult) inputItem {
	out := &responses.ResponseInputItemComputerCallOutputParam{CallID: call.ID}
	out.Output.ImageURL = openai.String(service.NoPicture.DataURL())
	if media := result.Media(); len(media) > 0 {
		out.Output.ImageURL = openai.String(media[0].DataURL())
	}
	if !m.preview() {
		// The guide asks for this field, which the SDK's type lacks. Without it large screens are scaled down.
		out.Output.SetExtraFields(map[string]any{"detail": "original"})
	}
	for _, check := range call.Checks {
		out.AcknowledgedSafetyChecks = append(out.AcknowledgedSafetyChecks, responses.ResponseInputItemComputerCallOutputAcknowledgedSafetyCheckParam{
			ID: check.ID, Code: openai.String(check.Code), Message: openai.String(check.Message),
		})
	}
	return inputItem{OfComputerCallOutput: out}
}

func functionOutput(call *loop.Call, result *loop.CallResult) inputItem {
	text, media := result.Text(), result.Media()
	if result.Status != loop.CallOK {
		text = "Error: " + text
	}
	parts := media
	if text != "" {
		parts = append([]loop.Part{loop.Text(text)}, media...)
	}
	if call.Kind == loop.FreeText {
		out := &responses.ResponseCustomToolCallOutputParam{CallID: call.ID}
		if len(media) == 0 {
			out.Output.OfString = openai.String(text)
		} else {
			type part = responses.ResponseCustomToolCallOutputOutputOutputContentListItemUnionParam
			out.Output.OfOutputContentList = content[part, []part](parts)
		}
		return inputItem{OfCustomToolCallOutput: out}
	}
	out := &responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(call.ID)}
	if len(media) == 0 {
		out.Output.OfString = openai.String(text)
	} else {
		type part = responses.ResponseFunctionCallOutputItemUnionParam
		out.Output.OfResponseFunctionCallOutputItemArray = content[part, []part](parts)
	}
	return inputItem{OfFunctionCallOutput: out}
}

func shellOutput(call *loop.Call, result *loop.CallResult) inputItem {
	commands := result.Commands
	if text := (loop.Output{Parts: result.Parts}).Text(); len(commands) == 0 && result.Status == loop.CallOK {
		commands = []loop.CommandOutput{{Stdout: text}}
	} else if text != "" && result.Status != loop.CallOK {
		commands = append(slices.Clip(commands), loop.CommandOutput{Stderr: text, ExitCode: 1})
	}
	out := &responses.ResponseInputItemShellCallOutputParam{CallID: call.ID}
	if limit := gjson.Get(call.Input, "max_output_length").Int(); limit > 0 {
		out.MaxOutputLength = openai.Int(limit)
	}
	for _, command := range commands {
		entry := responses.ResponseFunctionShellCallOutputContentParam{Stdout: command.Stdout, Stderr: command.Stderr}
		if command.TimedOut {
			entry.Outcome.OfTimeout = new(responses.NewResponseFunctionShellCallOutputContentOutcomeTimeoutParam())
		} else {
			entry.Outcome.OfExit = &responses.ResponseFunctionShellCallOutputContentOutcomeExitParam{ExitCode: int64(command.ExitCode)}
		}
		out.Output = append(out.Output, entry)
	}
	return inputItem{OfShellCallOutput: out}
}
