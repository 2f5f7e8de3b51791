package web_test

import (
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"testing"
	"time"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/web"
)

func TestAnUnfinishedBodyDoesNotHoldItsConnection(t *testing.T) {
	handler := web.New(web.Config{Store: trace.NewStore(t.TempDir()), Token: token})
	handler.SetBodyTimeout(time.Millisecond)
	server := httptest.NewServer(handler)
	defer server.Close()
	for _, c := range [][2]string{{"/v1/sessions", token}, {"/v1/sessions", "wrong"}, {"/mcp", token}, {"/nowhere", token}} {
		conn := st.Must(net.Dial("tcp", server.Listener.Addr().String()))
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n", c[0], c[1])
		fmt.Fprint(conn, "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nContent-Length: 100\r\n\r\n{")
		st.Check(t, conn.SetReadDeadline(time.Now().Add(st.Timeout)))
		if _, err := io.Copy(io.Discard, conn); err != nil {
			t.Errorf("%v: %v", c, err)
		}
		conn.Close()
	}
}
