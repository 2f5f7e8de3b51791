package anthropic

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
	"github.com/pillion-dev/pillion/screenshot"
)

// cachedMessages is how many of the latest user messages end in a cache
// breakpoint: one to read the last request's cache, one to write the next's.
const cachedMessages = 2

type block = anthropic.BetaContentBlockParamUnion

// messages joins the neighbouring items of one role. The loop puts a turn's
// results before its messages, as the API demands.
func (m *Model) messages(history []loop.Item) []anthropic.BetaMessageParam {
	var messages []anthropic.BetaMessageParam
	var last anthropic.BetaMessageParam
	// An error may hold only text, so its pictures and files follow the turn's results.
	var displaced []block
	history = service.PageTextInResults(history)
	for i, item := range history {
		blocks := content(item.Parts)
		if item.FromPage { // with no result to hold it, it is a document rather than the user's words
			text := loop.Output{Parts: item.Parts}.Text()
			blocks = []block{anthropic.NewBetaDocumentBlock(anthropic.BetaPlainTextSourceParam{Data: text})}
		}
		if item.Result != nil {
			blocks = []block{m.result(item.Call, item.Result)}
			if item.Result.Status != loop.CallOK {
				displaced = append(displaced, content(item.Result.Media())...)
			}
			if i+1 == len(history) || history[i+1].Result == nil {
				blocks, displaced = append(blocks, displaced...), nil
			}
		}
		switch {
		case item.Raw != nil && onlyThinking(history[i:]):
		case item.Raw != nil:
			if last.OfAssistant == nil {
				last = anthropic.BetaMessageParam{OfAssistant: &anthropic.BetaAssistantMessageParam{}}
				messages = append(messages, last)
			}
			last.OfAssistant.Content = append(last.OfAssistant.Content, param.Override[block](item.Raw))
		case last.OfUser != nil:
			last.OfUser.Content = append(last.OfUser.Content, blocks...)
		case len(blocks) > 0:
			last = anthropic.NewBetaUserMessage(blocks...)
			messages = append(messages, last)
		}
	}
	marked := 0
	for _, message := range slices.Backward(messages) {
		if user := message.OfUser; user != nil && marked < cachedMessages {
			*user.Content[len(user.Content)-1].GetCacheControl() = anthropic.NewBetaCacheControlEphemeralParam()
			marked++
		}
	}
	return messages
}

// onlyThinking reports whether the rest of a message is thinking, with which none may end.
func onlyThinking(rest []loop.Item) bool {
	for _, item := range rest {
		if item.Raw == nil {
			break
		}
		if !strings.HasSuffix(gjson.GetBytes(item.Raw, "type").Str, "thinking") {
			return false
		}
	}
	return true
}

func content(parts []loop.Part) []block {
	var blocks []block
	for _, part := range parts {
		part = withinSize(part)
		data := base64.StdEncoding.EncodeToString(part.Data)
		switch {
		case part.IsImage():
			source := anthropic.BetaBase64ImageSourceParam{Data: data, MediaType: anthropic.BetaBase64ImageSourceMediaType(part.MediaType)}
			blocks = append(blocks, anthropic.NewBetaImageBlock(source))
		case part.MediaType != "":
			blocks = append(blocks, anthropic.NewBetaDocumentBlock(anthropic.BetaBase64PDFSourceParam{Data: data}))
		case strings.TrimSpace(part.Text) != "": // the API refuses blank text
			blocks = append(blocks, anthropic.NewBetaTextBlock(part.Text))
		}
	}
	return blocks
}

// maxEncodedPicture is all that Bedrock and Vertex take, in bytes after base64.
const maxEncodedPicture = 5_000_000

// withinSize makes a JPEG of a screenshot that is too heavy, as one full of photographs can be. It keeps its pixels.
func withinSize(part loop.Part) loop.Part {
	if part.MediaType != "image/png" || base64.StdEncoding.EncodedLen(len(part.Data)) <= maxEncodedPicture {
		return part
	}
	frame, err := screenshot.FromPNG(part.Data)
	if err != nil {
		return part
	}
	data, err := frame.JPEG(frame.Width)
	if err != nil {
		return part
	}
	return loop.Part{MediaType: "image/jpeg", Data: data}
}

func (m *Model) result(call *loop.Call, result *loop.CallResult) block {
	out := &anthropic.BetaToolResultBlockParam{ToolUseID: call.ID}
	if call.Kind == loop.Screen && m.toolset() != "" {
		out.ToolsetName = anthropic.String(m.toolset())
	}
	if result.Tabs != nil {
		out.Content = []anthropic.BetaToolResultBlockParamContentUnion{{OfBrowserState: browserState(result.Tabs)}}
		return block{OfToolResult: out}
	}
	text := result.Text()
	if m.browses() && result.Status == loop.CallSkipped { // whose prescribed words differ by this one
		text = strings.Replace(text, "earlier computer action", "earlier action", 1)
	}
	parts := []loop.Part{loop.Text(text)}
	if result.Status == loop.CallOK {
		parts = append(parts, result.Media()...)
	} else {
		out.IsError = anthropic.Bool(true)
	}
	blocks := content(parts)
	if len(blocks) == 0 {
		blocks = content([]loop.Part{loop.Text("(no output)")})
	}
	for _, b := range blocks {
		out.Content = append(out.Content, anthropic.BetaToolResultBlockParamContentUnion{OfText: b.OfText, OfImage: b.OfImage, OfDocument: b.OfDocument})
	}
	return block{OfToolResult: out}
}
