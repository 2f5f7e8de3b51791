package tools

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A handshake is a way to open a session. Since 2026-07-28 that is the request
// server/discover, which an older server may refuse, ignore or exit on.
type handshake int

const (
	eitherProtocol handshake = iota // the new one, and on refusal or silence the old
	oldProtocol
	newProtocol // however long the answer takes
)

const (
	lastOldVersion = "2025-11-25"
	// discoverTimeout is how long silence may last on stdio. A server that is still starting loses nothing by it.
	discoverTimeout = 2 * time.Second
)

func (g handshake) connect(ctx context.Context, transport mcp.Transport) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "pillion", Version: "1"}, nil)
	var options mcp.ClientSessionOptions
	if g == oldProtocol {
		options.ProtocolVersion = lastOldVersion
	}
	if _, stdio := transport.(*childTransport); stdio && g == eitherProtocol {
		client.AddSendingMiddleware(limitDiscover)
	}
	return client.Connect(ctx, transport, &options)
}

// limitDiscover turns silence into an error, on which the SDK falls back to the old protocol.
func limitDiscover(send mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "server/discover" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, discoverTimeout)
			defer cancel()
		}
		return send(ctx, method, request)
	}
}
