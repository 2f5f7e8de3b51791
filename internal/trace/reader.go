package trace

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/pillion-dev/pillion/internal/files"
)

const (
	maxLine = 16 << 20
	// pollInterval paces following a trace that another process writes.
	pollInterval = 100 * time.Millisecond
)

// Line is an event as it stands in the file: one JSON object.
type Line []byte

// Event decodes the line.
func (l Line) Event() (Event, error) {
	var e Event
	err := json.Unmarshal(l, &e)
	return e, err
}

// lineReader reads whole lines from a file that may still grow.
type lineReader struct {
	file    *os.File
	buf     *bufio.Reader
	partial []byte
	count   int
	size    int64 // of the whole lines so far
}

func openLines(dir string) (*lineReader, error) {
	file, err := os.Open(filepath.Join(dir, EventsFile))
	if err != nil {
		return nil, err
	}
	return &lineReader{file: file, buf: bufio.NewReaderSize(file, 16<<10)}, nil
}

// next returns the next line past the first skip, or io.EOF if no whole line is there yet.
func (r *lineReader) next(skip int) (Line, error) {
	for {
		chunk, err := r.buf.ReadSlice('\n')
		r.partial = append(r.partial, chunk...)
		switch {
		case len(r.partial) > maxLine:
			return nil, fmt.Errorf("%s:%d: the line is longer than %d MB", r.file.Name(), r.count+1, maxLine>>20)
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil:
			return nil, err
		}
		line := r.partial
		if r.count >= skip && !json.Valid(line) {
			return nil, r.damaged()
		}
		r.size += int64(len(line))
		if r.count++; r.count > skip {
			r.partial = nil
			return line[:len(line)-1], nil
		}
		r.partial = line[:0]
	}
}

// damaged explains a line that is not JSON. The last one was torn, and is simply not there.
func (r *lineReader) damaged() error {
	if _, err := r.buf.Peek(1); err != nil {
		return io.EOF
	}
	return fmt.Errorf("%s:%d: the line is damaged", r.file.Name(), r.count+1)
}

// follow yields the lines after seq. At the end of the file it asks more, which returns
// a channel to wait on before reading on, or nil if nothing more will be written.
func follow(ctx context.Context, dir string, after int, more func() <-chan struct{}) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		r, err := openLines(dir)
		if err != nil {
			yield(nil, err)
			return
		}
		defer r.file.Close()
		for {
			wake := more() // before reading, so that no event slips between the two
			if !r.drain(after, yield) || wake == nil {
				return
			}
			select {
			case <-wake:
			case <-ctx.Done():
				yield(nil, ctx.Err())
				return
			}
		}
	}
}

func (r *lineReader) drain(after int, yield func(Line, error) bool) bool {
	for {
		line, err := r.next(after)
		if errors.Is(err, io.EOF) {
			return true
		}
		if !yield(line, err) || err != nil {
			return false
		}
	}
}

// Lines yields the events after seq that the trace in dir holds now. A torn last line is left out.
func Lines(dir string, after int) iter.Seq2[Line, error] {
	return follow(context.Background(), dir, after, func() <-chan struct{} { return nil })
}

// Follow yields the events after seq, stored and then live, until the trace is closed or ctx ends.
func (w *Writer) Follow(ctx context.Context, after int) iter.Seq2[Line, error] {
	return follow(ctx, w.dir, after, func() <-chan struct{} {
		_, changed := w.Watch()
		return changed
	})
}

// followStored is Follow for a trace that has no writer in this process.
func followStored(ctx context.Context, dir string, after int) iter.Seq2[Line, error] {
	return follow(ctx, dir, after, func() <-chan struct{} {
		if !files.Locked(filepath.Join(dir, EventsFile)) {
			return nil
		}
		wake := make(chan struct{})
		time.AfterFunc(pollInterval, func() { close(wake) })
		return wake
	})
}

// Events decodes lines, and ends at the first error.
func Events(lines iter.Seq2[Line, error]) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for line, err := range lines {
			var e Event
			if err == nil {
				e, err = line.Event()
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// summarize folds the trace in dir, and returns the size of its whole lines. With an error it returns what came before.
func summarize(dir string) (s Summary, size int64, err error) {
	r, err := openLines(dir)
	if err != nil {
		return s, 0, err
	}
	defer r.file.Close()
	for e, err := range Events(func(yield func(Line, error) bool) { r.drain(0, yield) }) {
		if r.count == 1 {
			err = checkStart(dir, e)
		}
		if err != nil {
			return s, r.size, err
		}
		s.apply(e)
	}
	if r.count == 0 {
		return s, 0, checkStart(dir, Event{})
	}
	return s, r.size, nil
}

func checkStart(dir string, first Event) error {
	start, ok := first.Body.(SessionStarted)
	switch {
	case !ok || start.ID == "":
		return fmt.Errorf("%s does not begin as a pillion trace does", filepath.Join(dir, EventsFile))
	case start.Version > Version:
		return fmt.Errorf("%s is a trace of version %d, and this pillion reads up to version %d: upgrade pillion", dir, start.Version, Version)
	}
	return nil
}
