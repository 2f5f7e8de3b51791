// Package wire speaks the DevTools protocol over a chromedp transport.
//
// It adds two guarantees that input and settling rest on. Commands are written
// in the order in which they are sent, without waiting for replies. And every
// event that came before a reply has been handled when that reply is delivered.
package wire

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

const (
	// maxQueued bounds the commands that Chrome has not read yet.
	maxQueued = 16384
	// Timeout bounds a command that the browser process answers without a page's help.
	Timeout = 20 * time.Second
)

var (
	// ErrGone is behind every error after which nothing more can be done.
	ErrGone = errors.New("the browser is gone")
	// ErrClosed is the answer to every command once the connection is lost.
	ErrClosed = fmt.Errorf("%w: Chrome crashed or was killed", ErrGone)
	// ErrStalled means that the browser process has left a command unanswered.
	ErrStalled = fmt.Errorf("%w: Chrome has not answered for %v", ErrGone, Timeout)
	// ErrDetached is the answer to a command whose tab, frame or worker went away first.
	ErrDetached = errors.New("the target is gone")
)

// A Conn is a connection to one Chrome.
type Conn struct {
	transport chromedp.Transport
	queue     chan *cdproto.Message
	done      chan struct{}
	loops     sync.WaitGroup

	mu       sync.Mutex
	closed   bool
	lastID   int64
	pending  map[int64]*Reply
	handlers map[target.SessionID]handlers
}

// New starts to serve a transport, which Close closes.
func New(transport chromedp.Transport) *Conn {
	c := &Conn{
		transport: transport,
		queue:     make(chan *cdproto.Message, maxQueued),
		done:      make(chan struct{}),
		pending:   map[int64]*Reply{},
		handlers:  map[target.SessionID]handlers{},
	}
	c.loops.Go(c.read)
	c.loops.Go(c.write)
	return c
}

// Done is closed when the connection is lost.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection and waits for its goroutines.
func (c *Conn) Close() {
	_ = c.transport.Close() // closing twice is the only way in which this fails
	c.loops.Wait()
}

// Session returns the session with this id, for sending only. The empty id is the browser's own.
func (c *Conn) Session(id target.SessionID) Session { return Session{c, id} }

// Open returns a session whose events can be handled until it is dropped.
func (c *Conn) Open(id target.SessionID) Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[id] = handlers{}
	return Session{c, id}
}

func (c *Conn) read() {
	for {
		var msg cdproto.Message
		if err := c.transport.Read(context.Background(), &msg); err != nil {
			break
		}
		c.deliver(&msg)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	close(c.done)
	c.fail(ErrClosed, func(*Reply) bool { return true })
}

func (c *Conn) write() {
	for {
		select {
		case <-c.done:
			return
		case msg := <-c.queue:
			if err := c.transport.Write(context.Background(), msg); err != nil {
				_ = c.transport.Close() // ends read, which tells everyone
				return
			}
		}
	}
}

func (c *Conn) deliver(msg *cdproto.Message) {
	c.mu.Lock()
	reply, listeners := c.pending[msg.ID], c.handlers[msg.SessionID][string(msg.Method)]
	delete(c.pending, msg.ID)
	c.mu.Unlock()
	switch {
	case reply != nil && msg.Error != nil:
		reply.finish(nil, msg.Error)
	case reply != nil && reply.then != nil:
		reply.then(msg.Result)
	case reply != nil:
		reply.finish(msg.Result, nil)
	default:
		for _, handle := range listeners {
			handle(msg.Params)
		}
	}
}

// fail answers the chosen commands with err. The caller holds c.mu.
func (c *Conn) fail(err error, chosen func(*Reply) bool) {
	for id, reply := range c.pending {
		if chosen(reply) {
			delete(c.pending, id)
			reply.finish(nil, err)
		}
	}
}

// A Session addresses the browser, or one tab, frame or worker.
type Session struct {
	conn *Conn
	ID   target.SessionID
}

// Drop forgets a session that has ended. Chrome never answers its pending commands, so Drop does.
func (s Session) Drop() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	delete(s.conn.handlers, s.ID)
	s.conn.fail(ErrDetached, func(r *Reply) bool { return r.session == s.ID })
}

// Send queues a command and never blocks.
func Send[P, R any](s Session, command cdp.Command[P, R], params P) Pending[R] {
	return send(s, command, params, nil)
}

// SendThen is Send for a command whose result is handled like an event: see [On]. A failure is dropped.
func SendThen[P, R any](s Session, command cdp.Command[P, R], params P, handle func(R)) {
	send(s, command, params, decoded(handle))
}

func send[P, R any](s Session, command cdp.Command[P, R], params P, then func(jsonv2.Value)) Pending[R] {
	reply := &Reply{session: s.ID, method: command.Method, done: make(chan struct{}), then: then}
	data, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err == nil {
		err = s.conn.enqueue(reply, data)
	}
	if err != nil {
		reply.finish(nil, err)
	}
	return Pending[R]{reply}
}

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s Session, command cdp.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Result(ctx)
}

// CallBrowser is Call for a command that the browser process answers by itself, and so within [Timeout].
func CallBrowser[P, R any](ctx context.Context, s Session, command cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, Timeout, ErrStalled)
	defer cancel()
	return Call(ctx, s, command, params)
}

func (c *Conn) enqueue(reply *Reply, params []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return ErrClosed
	}
	c.lastID++
	select {
	case c.queue <- &cdproto.Message{ID: c.lastID, SessionID: reply.session, Method: cdproto.MethodType(reply.method), Params: params}:
		c.pending[c.lastID] = reply
		return nil
	default:
		return errors.New("the browser has stopped reading commands")
	}
}

// A Reply is the answer to a command, once Done is closed.
type Reply struct {
	session target.SessionID
	method  string
	done    chan struct{}
	result  jsonv2.Value
	err     error
	// then, if set, takes the result in place of a waiting caller.
	then func(jsonv2.Value)
}

func (r *Reply) finish(result jsonv2.Value, err error) {
	r.result, r.err = result, err
	if err != nil && !errors.Is(err, ErrGone) {
		r.err = fmt.Errorf("%s: %w", r.method, err)
	}
	close(r.done)
}

// Done is closed when the answer has come.
func (r *Reply) Done() <-chan struct{} { return r.done }

// Answered reports whether the answer has come.
func (r *Reply) Answered() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Wait waits for the answer and returns its error.
func (r *Reply) Wait(ctx context.Context) error {
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Pending is a Reply whose result has the type R.
type Pending[R any] struct{ *Reply }

// Result waits for the answer and decodes it.
func (p Pending[R]) Result(ctx context.Context) (R, error) {
	var result R
	if err := p.Wait(ctx); err != nil {
		return result, err
	}
	err := jsonv2.Unmarshal(p.result, &result, chromedp.DefaultUnmarshalOptions)
	return result, err
}

// handlers maps events to their handlers, in the order in which they were added.
type handlers map[string][]func(jsonv2.Value)

// On adds a handler for one of a session's events. It runs on the goroutine that reads the
// connection: it may Send, but must never wait. An event that does not decode is dropped.
func On[E any](s Session, event cdp.Event[E], handle func(E)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	listed := s.conn.handlers[s.ID]
	if listed == nil {
		return // the session has been dropped
	}
	listed[event.Method] = append(listed[event.Method], decoded(handle))
}

func decoded[T any](handle func(T)) func(jsonv2.Value) {
	return func(data jsonv2.Value) {
		var payload T
		if jsonv2.Unmarshal(data, &payload, chromedp.DefaultUnmarshalOptions) == nil {
			handle(payload)
		}
	}
}
