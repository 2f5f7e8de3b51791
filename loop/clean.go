package loop

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // for viewable
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on what reaches the model at once.
const (
	maxOutput     = 48 << 10  // bytes of text in one result or note
	maxMessage    = 256 << 10 // bytes of text in a user's message
	maxMedia      = 8         // pictures and files in one result
	maxMediaBytes = 5 << 20   // in one picture or file
	maxImageSide  = 8000      // pixels, past which Anthropic refuses the request
)

// Every vendor takes these, and refuses the whole request for a file that is not what it claims to be.
var mediaTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"}

func (c *Conversation) cleanOutput(output Output) Output {
	cleaned := Output{Parts: c.clean(output.Parts, maxOutput)}
	for _, command := range output.Commands {
		share := maxOutput / len(output.Commands)
		command.Stderr = clip(c.redact(command.Stderr), share/2)
		command.Stdout = clip(c.redact(command.Stdout), max(share/2, share-len(command.Stderr)))
		cleaned.Commands = append(cleaned.Commands, command)
	}
	return cleaned
}

// clean makes parts fit for a model: one text, redacted before it is cut so
// that no half of a secret is left, and then the media that vendors take.
func (c *Conversation) clean(parts []Part, limit int) []Part {
	var text Output
	var media []Part
	for _, part := range parts {
		if part.MediaType != "" {
			part = vet(part, len(media))
		}
		if part.MediaType == "" {
			text.Parts = append(text.Parts, part)
		} else {
			part.Name = c.redact(part.Name)
			media = append(media, part)
		}
	}
	if all := text.Text(); all != "" || len(media) == 0 {
		return append([]Part{Text(clip(c.redact(all), limit))}, media...)
	}
	return media
}

// vet returns a file with its true type, as text if it is text, or else a word on why it is left out.
func vet(part Part, before int) Part {
	name := cmp.Or(part.Name, "A file")
	found := http.DetectContentType(part.Data)
	switch known := slices.Contains(mediaTypes, found); {
	case !known && utf8.Valid(part.Data) && strings.HasPrefix(found, "text/"):
		return Text(fmt.Sprintf("%s (%s):\n%s", name, part.MediaType, part.Data))
	case !known:
		return Text(fmt.Sprintf("[%s (%s, %d bytes) is left out: models do not take its type.]", name, part.MediaType, len(part.Data)))
	case len(part.Data) > maxMediaBytes || before >= maxMedia:
		return Text(fmt.Sprintf("[%s (%s) is left out: the limit is %d files of %d MB.]", name, found, maxMedia, maxMediaBytes>>20))
	}
	part.MediaType = found
	if part.IsImage() && !viewable(part.Data) {
		return Text(fmt.Sprintf("[%s (%s) is left out: it is damaged, or over %d pixels a side.]", name, found, maxImageSide))
	}
	return part
}

// viewable gives a format without a decoder the benefit of the doubt.
func viewable(picture []byte) bool {
	size, _, err := image.DecodeConfig(bytes.NewReader(picture))
	return errors.Is(err, image.ErrFormat) || err == nil && max(size.Width, size.Height) <= maxImageSide
}

// clip keeps the two ends of a long text, since errors tend to come last.
func clip(text string, limit int) string {
	if half := limit / 2; len(text) > limit {
		text = fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", text[:half], len(text)-2*half, text[len(text)-half:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
