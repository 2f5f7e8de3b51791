package session

import (
	"context"
	"encoding/json"
)

// Extras are what the pillion command asks of a run beyond the public API. They travel in its context.
type Extras struct {
	// Remember is kept for a resume, and comes back as [Resume.Remembered].
	Remember json.RawMessage
	// Prelude is called once the app is open, and the task waits for it.
	Prelude func(context.Context, *Session)
}

type extrasKey struct{}

// WithExtras returns a context for a run that has them.
func WithExtras(ctx context.Context, extras Extras) context.Context {
	return context.WithValue(ctx, extrasKey{}, extras)
}

// ExtrasOf returns those of a context, which mostly has none.
func ExtrasOf(ctx context.Context) Extras {
	extras, _ := ctx.Value(extrasKey{}).(Extras)
	return extras
}
