package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

const (
	// maxEvent is how much of one event is held. It has room for the longest body that the page log keeps, in base64.
	maxEvent = 12 << 20
	// shortString is the longest that is kept even past maxEvent. Ids, URLs and a form's headers are shorter.
	shortString = 8 << 10
	// keptBuffer is the largest buffer that is used again. It has room for a usual screenshot.
	keptBuffer = 2 << 20
	chunkSize  = 64 << 10

	// leftOut stands for a string that did not fit. It is valid base64, so that it decodes wherever it stands.
	leftOut = "TooLongToBeShown"
)

var leftOutDecoded, _ = base64.StdEncoding.DecodeString(leftOut)

// LeftOut reports whether a value in an event stands for one that was too long to hold.
func LeftOut(value []byte) bool {
	return string(value) == leftOut || bytes.Equal(value, leftOutDecoded)
}

// A pipe is chromedp's transport, with a bound on the memory that one event takes.
// Chrome puts the whole of an upload into the event that reports it, twice.
type pipe struct {
	*chromedp.PipeConn
	reader *bufio.Reader
	buffer []byte
}

// NewPipe returns the transport to a Chrome that was started with --remote-debugging-pipe.
func NewPipe(r io.ReadCloser, w io.WriteCloser) chromedp.Transport {
	return &pipe{PipeConn: chromedp.NewPipeConn(r, w), reader: bufio.NewReaderSize(r, chunkSize)}
}

func (p *pipe) Read(_ context.Context, msg *cdproto.Message) error {
	message := shortener{out: p.buffer[:0]}
	for first, isEvent := true, false; ; first = false {
		chunk, err := p.reader.ReadSlice(0)
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more {
			return err
		}
		if first && more {
			isEvent = bytes.HasPrefix(chunk, []byte(`{"method"`))
		}
		if isEvent {
			message.write(chunk)
		} else {
			message.out = append(message.out, chunk...)
		}
		if !more {
			break
		}
	}
	if cap(message.out) <= keptBuffer {
		p.buffer = message.out
	}
	return jsonv2.Unmarshal(bytes.TrimSuffix(message.out, []byte{0}), msg, chromedp.DefaultUnmarshalOptions)
}

// A shortener copies JSON, but for the long strings that would take it past maxEvent.
type shortener struct {
	out []byte
	// start is where in out the content of the current string begins, and zero between strings.
	start             int
	escaped, skipping bool
}

func (s *shortener) write(data []byte) {
	for len(data) > 0 {
		if s.start == 0 {
			data = s.between(data)
		} else {
			data = s.within(data)
		}
	}
}

// between copies up to the start of the next string, and returns the rest.
func (s *shortener) between(data []byte) []byte {
	before, rest, found := bytes.Cut(data, []byte(`"`))
	s.out = append(s.out, before...)
	if found {
		// A request's body is also in postDataEntries, which is what gets read.
		s.skipping = bytes.HasSuffix(s.out, []byte(`"postData":`))
		s.out = append(s.out, '"')
		s.start = len(s.out)
	}
	return rest
}

// within copies up to the end of the current string, and returns the rest.
func (s *shortener) within(data []byte) []byte {
	end := 0
	for ; end < len(data) && (s.escaped || data[end] != '"'); end++ {
		s.escaped = !s.escaped && data[end] == '\\'
	}
	if size := len(s.out) + end; size > maxEvent && size-s.start > shortString {
		s.out, s.skipping = s.out[:s.start], true
	}
	if !s.skipping {
		s.out = append(s.out, data[:end]...)
	}
	if end == len(data) {
		return nil
	}
	if s.skipping {
		s.out = append(s.out, leftOut...)
	}
	s.out, s.start, s.skipping = append(s.out, '"'), 0, false
	return data[end+1:]
}
