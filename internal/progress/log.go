package progress

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
)

// Log returns a handler that words each record for a person at a terminal.
func Log(out io.Writer, level slog.Level) slog.Handler { return logHandler{out: out, level: level} }

type logHandler struct {
	out   io.Writer
	level slog.Level
	attrs []slog.Attr
}

func (h logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h logHandler) WithGroup(string) slog.Handler { return h }

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	const width = 1000
	style, label, details := StyleOf(h.out), strings.ToLower(r.Level.String())+":", ""
	if r.Level == slog.LevelWarn {
		label = "warning:"
	}
	for _, a := range slices.AppendSeq(slices.Clone(h.attrs), r.Attrs) {
		details += fmt.Sprintf(" (%s: %s)", a.Key, Line(a.Value.String(), width))
	}
	_, err := fmt.Fprintln(h.out, style.Warn(label), Line(r.Message, width)+style.Dim(details))
	return err
}
