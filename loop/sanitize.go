package loop

import (
	"cmp"
	"fmt"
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
)

// Every vendor takes these, and refuses the whole request for a file that is not what it claims to be.
var mediaTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"}

// A sanitizer makes text and files fit to leave the process: without secrets, and within the vendors' limits.
type sanitizer struct{ redactor Redactor }

func newSanitizer(redactor Redactor) sanitizer {
	if redactor == nil {
		redactor = noSecrets{}
	}
	return sanitizer{redactor}
}

func (s sanitizer) output(output Output) Output {
	cleaned := Output{Parts: s.parts(output.Parts, maxOutput)}
	for _, command := range output.Commands {
		share := maxOutput / len(output.Commands)
		command.Stderr = clip(s.text(command.Stderr), share/2)
		command.Stdout = clip(s.text(command.Stdout), max(share/2, share-len(command.Stderr)))
		cleaned.Commands = append(cleaned.Commands, command)
	}
	return cleaned
}

// parts makes parts fit for a model: one text, redacted before it is cut so
// that no half of a secret is left, and then the media that vendors take.
func (s sanitizer) parts(parts []Part, limit int) []Part {
	var text Output
	var media []Part
	for _, part := range parts {
		if part.MediaType != "" {
			part = checkFile(part, len(media))
		}
		if part.MediaType == "" {
			text.Parts = append(text.Parts, part)
		} else {
			part.Name = s.text(part.Name)
			media = append(media, part)
		}
	}
	if all := text.Text(); all != "" || len(media) == 0 {
		return append([]Part{Text(clip(s.text(all), limit))}, media...)
	}
	return media
}

// checkFile returns a file with its true type, as text if it is text, or else a word on why it is left out.
func checkFile(part Part, before int) Part {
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
	if !part.IsImage() {
		return part
	}
	fitted, err := fitPicture(part)
	if err != nil {
		return Text(fmt.Sprintf("[%s (%s) is left out: %v.]", name, found, err))
	}
	return fitted
}

// clip keeps the two ends of a long text, since errors tend to come last.
func clip(text string, limit int) string {
	if half := limit / 2; len(text) > limit {
		text = fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", text[:half], len(text)-2*half, text[len(text)-half:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
