package loop

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// Output is what a tool gives back.
type Output struct {
	Parts []Part `json:"parts,omitempty"`
	// Commands has an entry for each command that a [Shell] ran.
	Commands []CommandOutput `json:"commands,omitempty"`
}

// CommandOutput is the outcome of one shell command.
type CommandOutput struct {
	Stdout   string `json:"stdout,omitempty"`
	Stderr   string `json:"stderr,omitempty"`
	ExitCode int    `json:"exit_code,omitempty"`
	TimedOut bool   `json:"timed_out,omitempty"`
}

// A Part is text, or else an image or a file.
type Part struct {
	Text string `json:"text,omitempty"`
	// MediaType is empty for text.
	MediaType string `json:"media_type,omitempty"`
	Name      string `json:"name,omitempty"`
	Data      []byte `json:"data,omitempty"`
}

// Text returns a part that holds text.
func Text(text string) Part { return Part{Text: text} }

// PNG returns a part that holds a PNG image.
func PNG(data []byte) Part { return Part{MediaType: "image/png", Data: data} }

// TextOutput returns an output that is only text.
func TextOutput(text string) Output { return Output{Parts: []Part{Text(text)}} }

// IsImage reports whether p is an image.
func (p Part) IsImage() bool { return strings.HasPrefix(p.MediaType, "image/") }

// DataURL returns an image or a file as a data URL.
func (p Part) DataURL() string {
	return "data:" + p.MediaType + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
}

// Text returns all of the output that is text.
func (o Output) Text() string {
	var lines []string
	add := func(text string) {
		if text != "" {
			lines = append(lines, text)
		}
	}
	for _, part := range o.Parts {
		add(part.Text)
	}
	for _, command := range o.Commands {
		add(strings.TrimSuffix(command.Stdout, "\n"))
		add(strings.TrimSuffix(command.Stderr, "\n"))
		if command.TimedOut {
			add("[timed out]")
		} else if command.ExitCode != 0 {
			add(fmt.Sprintf("[exit code %d]", command.ExitCode))
		}
	}
	return strings.Join(lines, "\n")
}

// Media returns the output's images and files.
func (o Output) Media() []Part {
	var media []Part
	for _, part := range o.Parts {
		if part.MediaType != "" {
			media = append(media, part)
		}
	}
	return media
}

// with puts text before the output.
func (o Output) with(text string) Output {
	o.Parts = append([]Part{Text(text)}, o.Parts...)
	return o
}
