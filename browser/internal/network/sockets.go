package network

import (
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// The opcodes of the messages that carry data.
	textMessage, binaryMessage = 1, 2
	// maxSockets bounds the memory of one host's sockets. Chrome itself allows 255 to be open.
	maxSockets = 1024
)

// lastSocket numbers the sockets of all windows.
var lastSocket atomic.Uint64

// sockets follows the websockets of one host. Only the goroutine that reads the connection touches it.
type sockets struct {
	host *targets.Host
	log  *pagelog.Log
	open map[network.RequestID]socket
	// next is what the agent has said of the message that is about to be sent.
	next sender
}

type socket struct {
	number uint64
	url    string
}

type sender struct {
	Background, Deferred bool
	script               runtime.ExecutionContextID
}

func trackSockets(h *targets.Host, tree *targets.Tree, log *pagelog.Log) {
	s := &sockets{host: h, log: log, open: map[network.RequestID]socket{}}
	wire.On(h.Session, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		if len(s.open) >= maxSockets {
			s.forgetOldest()
		}
		s.open[e.RequestID] = socket{lastSocket.Add(1), socketURL(tree, e.URL)}
	})
	wire.On(h.Session, network.WebSocketClosed, func(e network.EventWebSocketClosed) { delete(s.open, e.RequestID) })
	targets.OnReport(h, "send", func(next sender, from runtime.ExecutionContextID) {
		s.next, s.next.script = next, from
	})
	wire.On(h.Session, network.WebSocketFrameSent, func(e network.EventWebSocketFrameSent) {
		s.add(e.RequestID, e.Response, true, s.next)
		s.next = sender{}
	})
	wire.On(h.Session, network.WebSocketFrameReceived, func(e network.EventWebSocketFrameReceived) {
		s.add(e.RequestID, e.Response, false, sender{})
	})
}

// socketURL spells a socket's URL as the app does.
func socketURL(tree *targets.Tree, chromeURL string) string {
	return "ws" + strings.TrimPrefix(tree.AppURL("http"+strings.TrimPrefix(chromeURL, "ws")), "http")
}

// forgetOldest makes room. Chrome does not report the closing of a socket that goes with its page.
func (s *sockets) forgetOldest() {
	var oldest network.RequestID
	for id, socket := range s.open {
		if oldest == "" || socket.number < s.open[oldest].number {
			oldest = id
		}
	}
	delete(s.open, oldest)
}

func (s *sockets) add(id network.RequestID, message *network.WebSocketFrame, sent bool, by sender) {
	if message.Opcode != textMessage && message.Opcode != binaryMessage {
		return
	}
	frame := pagelog.SocketFrame{
		URL: s.open[id].url, Socket: s.open[id].number, Sent: sent, Binary: message.Opcode == binaryMessage, Time: time.Now(),
		Background: by.Background, Deferred: by.Deferred, Source: s.host.SourceOfScript(by.script),
	}
	if data := message.PayloadData; len(data) > pagelog.MaxBody || wire.LeftOut(data) {
		frame.Gap = pagelog.Cut
	} else {
		frame.Data = string(data)
	}
	s.log.Add(frame)
}
