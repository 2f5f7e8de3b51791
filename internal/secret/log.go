package secret

import (
	"context"
	"fmt"
	"log/slog"
)

// Handler returns a log handler that redacts messages and attributes before next sees them.
func (s *Set) Handler(next slog.Handler) slog.Handler { return handler{next, s} }

type handler struct {
	slog.Handler
	set *Set
}

func (h handler) Handle(ctx context.Context, r slog.Record) error {
	clean := slog.NewRecord(r.Time, r.Level, h.set.Redact(r.Message), r.PC)
	r.Attrs(func(a slog.Attr) bool {
		clean.AddAttrs(h.redact(a))
		return true
	})
	return h.Handler.Handle(ctx, clean)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(h.redactAll(attrs)), h.set}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.set}
}

func (h handler) redactAll(attrs []slog.Attr) []slog.Attr {
	clean := make([]slog.Attr, len(attrs))
	for i, a := range attrs {
		clean[i] = h.redact(a)
	}
	return clean
}

func (h handler) redact(a slog.Attr) slog.Attr {
	switch value := a.Value.Resolve(); value.Kind() {
	case slog.KindGroup:
		return slog.GroupAttrs(a.Key, h.redactAll(value.Group())...)
	case slog.KindString, slog.KindAny:
		return slog.String(a.Key, h.set.Redact(fmt.Sprint(value.Any())))
	default:
		return a
	}
}
