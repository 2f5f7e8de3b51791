package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/pillion-dev/pillion/internal/process"
	"github.com/pillion-dev/pillion/loop"
)

const (
	// startTimeout leaves time for a server that downloads itself first.
	startTimeout = time.Minute
	// pingTimeout tells a server that hangs from one that is only slow at a call.
	pingTimeout    = time.Second
	exitTimeout    = time.Second
	maxServerTools = 512
	shownStderr    = 500 // bytes
)

// A connection reaches one server, over a new session when the last has ended.
type connection struct {
	name string
	Server
	// lock guards the fields below. Unlike with a mutex, waiting for it can be given up.
	lock      *semaphore.Weighted
	handshake handshake
	session   *mcp.ClientSession
	ended     chan struct{}
	closed    bool
	sessions  sync.WaitGroup
}

func newConnection(name string, server Server) *connection {
	return &connection{name: name, Server: server, lock: semaphore.NewWeighted(1)}
}

func (c *connection) open(ctx context.Context) (*mcp.ClientSession, error) {
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.lock.Release(1)
	select {
	case <-c.ended:
		c.session = nil
	default:
	}
	var err error
	if c.closed {
		err = errors.New("the connection is closed")
	} else if c.session == nil {
		err = c.connect(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("MCP server %s is %w: %w", c.name, ErrUnavailable, err)
	}
	return c.session, nil
}

// connect starts a session, with a second try for a server on stdio that did not take the first handshake.
func (c *connection) connect(ctx context.Context) error {
	err := c.dial(ctx, c.handshake)
	if err == nil || c.URL != "" || c.handshake != eitherProtocol || ctx.Err() != nil {
		return err
	}
	second := oldProtocol // it exited, as some do on a request that they do not know
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused && !errors.Is(err, mcp.ErrConnectionClosed) {
		second = newProtocol // it was only slow to start, and takes no other
	}
	if err = c.dial(ctx, second); err == nil {
		c.handshake = second
	}
	return err
}

func (c *connection) dial(ctx context.Context, handshake handshake) error {
	var stderr clippedBuffer
	child := &childTransport{end: func() {}}
	var transport mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: c.URL, HTTPClient: &http.Client{Transport: c}, DisableStandaloneSSE: true,
	}
	if c.URL == "" {
		child.Command, child.TerminateDuration = c.command(), exitTimeout
		child.Command.Stderr, transport = &stderr, child
	}
	session, err := handshake.connect(ctx, transport)
	if err != nil {
		child.end()
		if ctx.Err() != nil {
			err = errors.New("it did not answer in time")
		}
		return withStderr(err, stderr.String())
	}
	ended := make(chan struct{})
	c.session, c.ended = session, ended
	c.sessions.Go(func() {
		_ = session.Wait() // the call that meets the end reports it
		close(ended)
		_ = session.Close()
		child.end()
	})
	return nil
}

// A childTransport starts a server that cannot outlive this process.
type childTransport struct {
	mcp.CommandTransport
	end func()
}

func (t *childTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := t.CommandTransport.Connect(ctx)
	if err == nil {
		t.end = process.Tether(t.Command)
	}
	return conn, err
}

// withStderr adds the last whole lines that a server printed, which usually name the cause.
func withStderr(err error, stderr string) error {
	if len(stderr) > shownStderr {
		_, stderr, _ = strings.Cut(stderr[len(stderr)-shownStderr:], "\n")
	}
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		return fmt.Errorf("%w; it printed %q", err, stderr)
	}
	return err
}

func (c *connection) command() *exec.Cmd {
	words := slices.Concat(c.Command, c.Args)
	if len(words) == 1 && strings.Contains(words[0], " ") {
		words = []string{"/bin/sh", "-c", words[0]}
	}
	cmd := exec.Command(words[0], words[1:]...)
	c.prepare(cmd)
	return cmd
}

// RoundTrip adds the server's headers, but not after a redirect to somewhere else.
func (c *connection) RoundTrip(request *http.Request) (*http.Response, error) {
	if u, err := url.Parse(c.URL); err == nil && u.Scheme == request.URL.Scheme && u.Host == request.URL.Host {
		request = request.Clone(request.Context())
		for name, value := range c.Headers {
			request.Header.Set(name, value)
		}
	}
	return http.DefaultTransport.RoundTrip(request)
}

// drop ends a session, so that the next call begins another.
func (c *connection) drop(session *mcp.ClientSession) {
	_ = c.lock.Acquire(context.Background(), 1) // it fails only with its context
	defer c.lock.Release(1)
	if session != nil && c.session == session {
		c.session = nil
		c.sessions.Go(func() { _ = session.Close() })
	}
}

func (c *connection) close() {
	_ = c.lock.Acquire(context.Background(), 1) // it fails only with its context
	session := c.session
	c.closed = true
	c.lock.Release(1)
	c.drop(session)
	c.sessions.Wait()
}

// list returns the tools to offer. A name in the settings that the server
// lacks is an error, or a mistyped guard would guard nothing.
func (c *connection) list(ctx context.Context) ([]*mcp.Tool, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, startTimeout))
	defer cancel()
	session, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	var tools []*mcp.Tool
	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("the tools of MCP server %s are %w: %w", c.name, ErrUnavailable, err)
		}
		if names = append(names, tool.Name); len(names) > maxServerTools {
			return nil, fmt.Errorf("MCP server %s has more than the limit of %d tools", c.name, maxServerTools)
		}
		if len(c.Tools) == 0 || slices.Contains(c.Tools, tool.Name) {
			tools = append(tools, tool)
		}
	}
	for _, name := range slices.Concat(c.Tools, c.NeedsApproval) {
		if !slices.Contains(names, name) && (name != "*" || slices.Contains(c.Tools, name)) {
			return nil, fmt.Errorf("MCP server %s has no tool %q: it has %s", c.name, name, strings.Join(names, ", "))
		}
	}
	return tools, nil
}

// call never repeats itself: a server that died may have done the work first.
func (c *connection) call(ctx context.Context, tool string, arguments any) (loop.Output, error) {
	session, err := c.open(ctx)
	if err != nil {
		return loop.Output{}, err
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		if !answers(ctx, session) {
			c.drop(session)
			return loop.Output{}, fmt.Errorf("MCP server %s stopped answering, and the call may have had an effect: %w", c.name, err)
		}
		return loop.Output{}, fmt.Errorf("MCP server %s: %w", c.name, err)
	}
	output := outputOfResult(result)
	if result.IsError {
		return output, errors.New("the tool reported an error")
	}
	return output, nil
}

// answers reports whether a server still replies, be it only to say that it knows no ping.
func answers(ctx context.Context, session *mcp.ClientSession) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingTimeout)
	defer cancel()
	err := session.Ping(ctx, nil)
	wire, replied := errors.AsType[*jsonrpc.Error](err)
	return err == nil || replied && wire.Code == jsonrpc.CodeMethodNotFound
}
