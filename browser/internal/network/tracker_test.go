package network

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A real Chrome takes many seconds to open this many requests, so the tracker is told of them directly.
func TestAWriteIsSeenAmongAnyNumberOfOpenRequests(t *testing.T) {
	silence, _ := io.Pipe()
	_, unread := io.Pipe()
	conn := wire.New(wire.NewPipe(silence, unread))
	defer conn.Close()
	g, log := new(gate.Gate), pagelog.New()
	tree := targets.New(targets.Context{Conn: conn, Waiter: waiter.New(conn.Done()), AppURL: g.AppURL})
	tracker := Track(tree, g, log)
	defer tracker.Close()
	tree.Attach(target.EventAttachedToTarget{SessionID: "worker", TargetInfo: &target.Info{Type: targets.SharedWorker}})
	send := func(id int, method string, kind network.ResourceType) {
		request := &network.Request{Method: method, URL: "http://shop.test/"}
		event := network.EventRequestWillBeSent{RequestID: network.RequestID(fmt.Sprint(id)), Type: kind, Request: request}
		tracker.update(func() { tracker.sent(tree.Hosts()[0], event) })
	}

	for id := range maxOpen + 1 {
		send(id, "GET", "Image")
	}
	send(-1, "POST", "Fetch")
	events := log.Since(0)
	if last := events.Requests[len(events.Requests)-1]; last.Method != http.MethodPost || !last.Pending() || events.Missed != (pagelog.Missed{Resources: true}) {
		t.Errorf("the last request is %+v, and these were missed: %+v", last, events.Missed)
	}
}
