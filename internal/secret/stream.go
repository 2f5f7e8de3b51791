package secret

import (
	"errors"
	"io"
	"strings"
)

// streamChunk is how much of a stream is redacted at a time.
const streamChunk = 1 << 20

// RedactStream is [Set.Redact] for a text of any length.
func (s *Set) RedactStream(to io.Writer, from io.Reader) error {
	chunk, pending := make([]byte, streamChunk), ""
	for {
		n, err := io.ReadFull(from, chunk)
		text := pending + string(chunk[:n])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			_, err = io.WriteString(to, s.Redact(text))
			return err
		} else if err != nil {
			return err
		}
		cut := len(pending) + endOfLastField(text[len(pending):])
		safe, held := s.Exact().RedactPrefix(text[:cut])
		if _, err := io.WriteString(to, s.Redact(safe)); err != nil {
			return err
		}
		pending = held + text[cut:]
	}
}

// endOfLastField finds where a text can be cut without parting a token from its field's name, or from its own rest.
func endOfLastField(text string) int {
	for _, separator := range []string{"\n", ","} {
		if at := strings.LastIndex(text, separator); at >= 0 {
			return at + 1
		}
	}
	return len(text)
}
