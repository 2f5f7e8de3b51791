package ui_test

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// Where testdata/app has its parts.
var (
	appButton   = actions.Point{X: 150, Y: 75}
	appName     = actions.Point{X: 150, Y: 175}
	appPassword = actions.Point{X: 150, Y: 275}
	appLink     = actions.Point{X: 150, Y: 375}
	appAsk      = actions.Point{X: 500, Y: 325}
	appPad      = actions.Point{X: 500, Y: 150}
	pressButton = fakemodel.Click(appButton.X, appButton.Y)
)

// A sidecar is a real Pillion beside a small app, with a model that says what the test hands it.
type sidecar struct {
	t           *testing.T
	pillion     *pillion.Pillion
	server      *pillion.Server
	appURL, out string
	// received is what the app's page got, and told what the model was told.
	received, told log
	// paint changes the page's colour, with no action and so no screenshot.
	paint   chan string
	replies chan fakemodel.Reply
}

func startSidecar(t *testing.T) *sidecar {
	t.Helper()
	s := &sidecar{t: t, paint: make(chan string, 1), replies: make(chan fakemodel.Reply, 10)}
	app := httptest.NewServer(s.app())
	t.Cleanup(app.Close)
	model := fakemodel.New(t, func(request *fakemodel.Request) fakemodel.Reply {
		s.told.add(request.Told())
		select {
		case reply := <-s.replies:
			return reply
		case <-request.Done:
			return fakemodel.Reply{}
		}
	})
	s.appURL, s.out = app.URL, t.TempDir()
	config := pillion.Config{URL: app.URL, Out: s.out}
	config.Chrome, config.Display, config.Addr = browsertest.Options().Path, "800x500", "127.0.0.1:0"
	config.APIKey, config.BaseURL = fakemodel.Key, model.OpenAIURL
	var err error
	if s.pillion, err = pillion.New(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { st.Check(t, s.pillion.Close()) })
	s.server, err = s.pillion.Serve(t.Context())
	st.Check(t, err)
	return s
}

func (s *sidecar) app() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata/app")))
	mux.HandleFunc("POST /received", func(_ http.ResponseWriter, r *http.Request) {
		line, _ := io.ReadAll(r.Body)
		s.received.add(string(line))
	})
	var visits atomic.Int32
	mux.HandleFunc("GET /flaky", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, map[bool]string{true: "Broken", false: "Fine"}[visits.Add(1) == 1])
	})
	mux.HandleFunc("GET /paint", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		select {
		case colour := <-s.paint:
			_, _ = io.WriteString(w, "data: "+colour+"\n\n")
		case <-r.Context().Done():
		}
	})
	return mux
}

func (s *sidecar) start(text string) *pillion.Task {
	s.t.Helper()
	task, err := s.pillion.Start(s.t.Context(), text)
	st.Check(s.t, err)
	return task
}

// watch starts a task, and opens it in the dashboard.
func (s *sidecar) watch(text string) *viewer {
	s.t.Helper()
	v := openOnLaptop(s.t, s.server.Link(s.start(text).ID()))
	v.see("Thinking")
	return v
}

const prefix = "/tools/pillion"

// A proxy serves a dashboard under a path prefix, and can lose its connections.
type proxy struct {
	base, target string
	mux          *http.ServeMux
	imagesDown   atomic.Bool

	mu      sync.Mutex
	down    bool
	sockets []*socket
}

// A socket can die in silence, as when a laptop sleeps: neither end is told.
type socket struct {
	net.Conn
	dead atomic.Bool
}

func (s *socket) Write(data []byte) (int, error) {
	if s.dead.Load() {
		return len(data), nil
	}
	return s.Conn.Write(data)
}

func (s *socket) Read(data []byte) (int, error) {
	for {
		n, err := s.Conn.Read(data)
		if !s.dead.Load() {
			return n, err
		}
		if errors.Is(err, net.ErrClosed) {
			return 0, err
		} else if err != nil {
			time.Sleep(50 * time.Millisecond) // until the test closes it
		}
	}
}

type socketListener struct{ net.Listener }

func (l socketListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &socket{Conn: conn}, err
}

func startProxy(t *testing.T, server *pillion.Server) *proxy {
	target, _ := url.Parse(server.URL())
	p := &proxy{target: server.URL(), mux: http.NewServeMux()}
	p.mux.Handle(prefix+"/", http.StripPrefix(prefix, httputil.NewSingleHostReverseProxy(target)))
	front := httptest.NewUnstartedServer(p)
	front.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if state == http.StateHijacked {
			p.sockets = append(p.sockets, conn.(*socket))
		}
	}
	front.Listener = socketListener{front.Listener}
	front.Start()
	t.Cleanup(front.Close)
	t.Cleanup(func() { p.setDown(true) })
	p.base = front.URL + prefix
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	down := p.down
	p.mu.Unlock()
	if down || p.imagesDown.Load() && strings.Contains(r.URL.Path, "/images/") {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	p.mux.ServeHTTP(w, r)
}

// link turns a link of the server's into one through the proxy.
func (p *proxy) link(direct string) string { return strings.Replace(direct, p.target, p.base, 1) }

func (p *proxy) silenceSockets() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, socket := range p.sockets {
		socket.dead.Store(true)
	}
}

func (p *proxy) setDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = down
	for _, socket := range p.sockets {
		socket.Close()
	}
	p.sockets = nil
}
