package mcptools

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const sessionHeader = "Mcp-Session-Id"

// A Handler serves MCP over streamable HTTP. It keeps no state for a client, so any number may come and go.
// The SDK then lets only clients of the protocol of 2026-07-28 cancel a call, and the Handler does it for the older ones.
type Handler struct {
	sdk        http.Handler
	maxRequest int64

	mu sync.Mutex
	// calls holds what cancels each running call.
	calls map[*http.Request]call
}

type call struct {
	client, id string
	cancel     context.CancelFunc
}

// NewHandler returns a handler that checks neither the Host nor the token.
func NewHandler(config Config) *Handler {
	server := sync.OnceValue((&tools{config: config}).server)
	options := &mcp.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: int64(config.MaxRequest), DisableLocalhostProtection: true}
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server() }, options)
	return &Handler{sdk: sdk, maxRequest: options.MaxRequestBodyBytes, calls: map[*http.Request]call{}}
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(io.LimitReader(r.Body, h.maxRequest+1)) // the SDK refuses one that is too long
	if err != nil {
		http.Error(w, "the request broke off", http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r = r.WithContext(context.WithValue(r.Context(), wantedKey{}, ctx))
	r.Body = io.NopCloser(bytes.NewReader(body))
	message, client := gjson.ParseBytes(body), r.Header.Get(sessionHeader)
	switch message.Get("method").Str {
	case "initialize": // the client sends this back, which tells its request IDs from other clients'
		w.Header().Set(sessionHeader, rand.Text())
	case "notifications/cancelled":
		h.cancel(client, message.Get("params.requestId").Raw)
	case "tools/call":
		defer h.track(r, call{client, message.Get("id").Raw, cancel})()
	}
	h.sdk.ServeHTTP(w, r)
}

func (h *Handler) track(r *http.Request, c call) (forget func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls[r] = c
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.calls, r)
	}
}

// cancel ends the call that is meant. Among clients that sent no session header that may be in doubt, and then none is ended.
func (h *Handler) cancel(client, id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var meant []call
	for _, c := range h.calls {
		if c.client == client && c.id == id {
			meant = append(meant, c)
		}
	}
	if len(meant) == 1 {
		meant[0].cancel()
	}
}

// wantedKey finds the context that lasts while a call's answer is wanted. The SDK passes on a request's values, but not its end.
type wantedKey struct{}

// whileWanted returns a context that also ends when an HTTP client cancels its call or disconnects.
func whileWanted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if wanted, ok := ctx.Value(wantedKey{}).(context.Context); ok {
		context.AfterFunc(wanted, cancel) // it ends with the request, at the latest
	}
	return ctx, cancel
}
