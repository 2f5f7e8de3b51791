package wire_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

type number struct {
	N int `json:"n"`
}

var (
	count   = cdp.Command[number, number]{Method: "Test.count"}
	counted = cdp.Event[number]{Method: "Test.counted"}
)

// connect returns a connection, what Chrome would read from it, and where Chrome would write.
func connect(t *testing.T) (*wire.Conn, *bufio.Reader, io.WriteCloser) {
	fromChrome, chromeWrites := io.Pipe()
	chromeReads, toChrome := io.Pipe()
	conn := wire.New(wire.NewPipe(fromChrome, toChrome))
	t.Cleanup(conn.Close)
	return conn, bufio.NewReader(chromeReads), chromeWrites
}

func TestOrderIsKeptBothWays(t *testing.T) {
	conn, commands, chrome := connect(t)
	session, events := conn.Open("tab"), 0
	wire.On(session, counted, func(e number) { events += e.N })
	var last wire.Pending[number]
	for n := range 100 {
		last = wire.Send(session, count, number{n})
	}
	for n := range 100 {
		if command, _ := commands.ReadString(0); !strings.Contains(command, fmt.Sprintf(`{"n":%d}`, n)) {
			t.Fatalf("command %d is %s", n, command)
		}
		fmt.Fprint(chrome, `{"sessionId":"tab","method":"Test.counted","params":{"n":1}}`, "\x00")
	}
	fmt.Fprint(chrome, `{"id":100,"result":{"n":7}}`, "\x00")
	if result, err := last.Result(t.Context()); result.N != 7 || events != 100 {
		t.Errorf("got %v, %v after %d events", result, err, events)
	}
}

func TestAHandledResultComesInOrderWithTheEvents(t *testing.T) {
	conn, commands, chrome := connect(t)
	session, handled := conn.Open("tab"), ""
	handle := func(e number) { handled += fmt.Sprint(e.N) }
	wire.On(session, counted, handle)
	wire.SendThen(session, count, number{}, handle)
	last := wire.Send(session, count, number{})
	for range 2 {
		_, _ = commands.ReadString(0)
	}
	const event = `{"sessionId":"tab","method":"Test.counted","params":{"n":%d}}` + "\x00"
	fmt.Fprintf(chrome, event+`{"id":1,"result":{"n":2}}`+"\x00"+event+`{"id":2,"result":{}}`+"\x00", 1, 3)
	if err := last.Wait(t.Context()); err != nil || handled != "123" {
		t.Errorf("handled %q, %v", handled, err)
	}
}

func TestNoCommandIsLeftUnanswered(t *testing.T) {
	conn, _, chrome := connect(t)
	ofTab, ofBrowser := wire.Send(conn.Session("tab"), count, number{}), wire.Send(conn.Session(""), count, number{})
	conn.Session("tab").Drop()
	if err := ofTab.Wait(t.Context()); !errors.Is(err, wire.ErrDetached) {
		t.Errorf("got %v", err)
	}
	_ = chrome.Close()
	<-conn.Done()
	for _, reply := range []wire.Pending[number]{ofBrowser, wire.Send(conn.Session(""), count, number{})} {
		if err := reply.Wait(t.Context()); !errors.Is(err, wire.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnEventsLongStringsAreLeftOutAndAReplysAreNot(t *testing.T) {
	type upload struct {
		Quoted   string   `json:"quoted"`
		PostData string   `json:"postData"`
		Pieces   [][]byte `json:"pieces"`
	}
	conn, _, chrome := connect(t)
	session := conn.Open("")
	var got upload
	wire.On(session, cdp.Event[upload]{Method: "Test.sent"}, func(e upload) { got = e })
	reply := wire.Send(session, cdp.Command[number, upload]{Method: "Test.read"}, number{})

	quotes, long := strings.Repeat(`\\\"`, 100_000), strings.Repeat("QUFB", 2<<20)
	fmt.Fprintf(chrome, `{"method":"Test.sent","params":{"quoted":"%s","postData":"x","pieces":["%s","%[2]s","QQ=="]}}`+"\x00", quotes, long)
	fmt.Fprintf(chrome, `{"id":1,"result":{"postData":"%s%[1]s"}}`+"\x00", long)
	if result, err := reply.Result(t.Context()); err != nil || result.PostData != long+long {
		t.Fatalf("the reply has %d bytes: %v", len(result.PostData), err)
	}
	if got.Quoted != strings.Repeat(`\"`, 100_000) || len(got.Pieces[0]) != 6<<20 || !wire.LeftOut(got.Pieces[1]) || string(got.Pieces[2]) != "A" {
		t.Errorf("the event is %.100s", fmt.Sprint(got))
	}
}
