package mcptools

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/screenshot"
)

const (
	// maxOutline is about 4,000 tokens, which holds most pages whole.
	maxOutline = 14_000
	// maxText keeps an answer under the 25,000 tokens that Claude Code takes.
	maxText = 60_000
	// maxPicture leaves room for the text, after base64, in the megabyte that Claude Desktop takes.
	maxPicture = (1<<20 - 2*maxText) / 4 * 3
)

// An answer is a tool's result. Its lines are redacted.
type answer struct {
	lines   []string
	picture screenshot.Frame
	failed  bool
}

func (a *answer) say(format string, args ...any) {
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

func said(format string, args ...any) (a answer) {
	a.say(format, args...)
	return a
}

func (a answer) result() (*mcp.CallToolResult, error) {
	text := strings.Join(a.lines, "\n")
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + fmt.Sprintf("\n(cut: %d more bytes)", len(text)-maxText)
	}
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: a.failed}
	if a.picture.PNG == nil {
		return result, nil
	}
	picture, err := withinLimit(a.picture)
	result.Content = append(result.Content, picture)
	return result, err
}

// withinLimit falls back on ever coarser JPEGs. They keep the screenshot's size in pixels, so that coordinates hold.
func withinLimit(frame screenshot.Frame) (*mcp.ImageContent, error) {
	if len(frame.PNG) <= maxPicture {
		return &mcp.ImageContent{MIMEType: "image/png", Data: frame.PNG}, nil
	}
	pixels, err := frame.Image()
	if err != nil {
		return nil, err
	}
	for quality := 80; quality > 0; quality /= 2 {
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, pixels, &jpeg.Options{Quality: quality}); err != nil {
			return nil, err
		}
		if encoded.Len() <= maxPicture {
			return &mcp.ImageContent{MIMEType: "image/jpeg", Data: encoded.Bytes()}, nil
		}
	}
	return nil, fmt.Errorf("no picture of this %s screen is small enough for an MCP client: use a smaller --display", frame.Size())
}
