//go:build soak && linux

// Package soak tries bin/pillion from outside, under load and faults. All its traffic stays on loopback.
package soak

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const (
	token = "a-token-for-the-soak"
	// hangTimeout is how long an answer or a condition may take before it counts as a hang.
	hangTimeout = 90 * time.Second
)

var (
	sessions = flag.Int("sessions", 5000, "how many sessions the trial Sessions opens")
	kills    = flag.Int("kills", 200, "how many processes the trial Kills kills")
)

var (
	//go:embed page.html
	page   string
	appURL string
	binary = must(filepath.Abs("../../bin/pillion"))
	client = &http.Client{Timeout: hangTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
)

func TestMain(m *testing.M) {
	// Orphans then stay our descendants, where they can be counted.
	must(0, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	defer app.Close()
	appURL = app.URL
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(hangTimeout); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// A server is a pillion serve with folders of its own. When its trial ends, it must stop cleanly and leave nothing.
type server struct {
	t                   *testing.T
	url, out, temp, log string
	command             []string
	cmd                 *exec.Cmd
}

func newServer(t *testing.T, flags ...string) *server {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	addr := listener.Addr().String()
	s := &server{t: t, url: "http://" + addr, out: t.TempDir(), temp: must(os.MkdirTemp("", "soak")), log: filepath.Join(t.TempDir(), "log")}
	s.command = slices.Concat([]string{binary, "serve", "--addr", addr, "--out", s.out, "--log-level", "warn"}, flags)
	t.Cleanup(s.stop)
	return s
}

func (s *server) start() *server {
	log := must(os.OpenFile(s.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer log.Close()
	s.cmd = exec.Command(s.command[0], s.command[1:]...)
	s.cmd.Env, s.cmd.Stderr = append(os.Environ(), "PILLION_TOKEN="+token, "TMPDIR="+s.temp), log
	must(0, s.cmd.Start())
	if !eventually(func() bool { return s.call("GET", "/readyz", nil, nil) == nil }) {
		s.t.Fatal("the server never became ready")
	}
	return s
}

func (s *server) stop() {
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(hangTimeout, func() { _ = s.cmd.Process.Signal(syscall.SIGQUIT) }).Stop()
	if err := s.cmd.Wait(); err != nil {
		s.t.Errorf("after SIGTERM: %v", err)
	}
	s.expectNothingLeft()
	os.RemoveAll(s.temp)
	if s.t.Failed() {
		s.t.Logf("the server's log:\n%.20000s", must(os.ReadFile(s.log)))
	}
}

func (s *server) expectNothingLeft() {
	if !eventually(func() bool { return len(descendants()) == 0 && len(must(os.ReadDir(s.temp))) == 0 }) {
		s.t.Errorf("left behind: processes %v, files %v", descendants(), must(os.ReadDir(s.temp)))
	}
}

// A problem is an answer with an error status.
type problem struct {
	Status int
	Detail string
}

func (p problem) Error() string { return fmt.Sprint(p.Status, ": ", p.Detail) }

// call sends a request, and decodes the answer unless into is nil or a *string.
func (s *server) call(method, path string, body, into any) error {
	var sent io.Reader
	if body != nil {
		sent = bytes.NewReader(must(json.Marshal(body)))
	}
	request := must(http.NewRequest(method, s.url+path, sent))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	switch text, wantsText := into.(*string); {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusBadRequest:
		var p problem
		return cmp.Or(json.Unmarshal(data, &p), error(p))
	case wantsText:
		*text = string(data)
	case into != nil:
		return json.Unmarshal(data, into)
	}
	return nil
}

func (s *server) metric(name string) int {
	var text string
	must(0, s.call("GET", "/metrics", nil, &text))
	return int(must(strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + ` (.*)`).FindStringSubmatch(text)[1], 64)))
}

type object = map[string]any

// A session is on a page whose colour it can foretell.
type session struct {
	*server
	path       string
	id, clicks int
	notes      string
}

func (s *server) open(id int, fault string) (*session, error) {
	var created struct{ ID string }
	err := s.call("POST", "/v1/sessions", object{"url": fmt.Sprintf("%s/?id=%d&fault=%s", appURL, id, fault)}, &created)
	return &session{server: s, path: "/v1/sessions/" + created.ID, id: id}, err
}

var errWrongPicture = errors.New("the screenshot is stale or another session's")

// click clicks once, and checks that the screenshot shows this session after this click.
func (s *session) click() error {
	var answer struct {
		Screenshot string
		Notes      []struct{ Text string }
		Error      *struct{ Message string }
	}
	if err := s.call("POST", s.path+"/actions", object{"actions": []object{{"type": "click", "x": 50, "y": 50}}}, &answer); err != nil {
		return err
	}
	s.clicks++
	for _, note := range answer.Notes {
		s.notes += note.Text + "\n"
	}
	if answer.Error != nil {
		return problem{http.StatusOK, answer.Error.Message}
	}
	_, encoded, _ := strings.Cut(answer.Screenshot, ",")
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return err
	}
	r, g, b, _ := picture.At(20, 20).RGBA()
	if id, clicks := int(r>>8<<8|g>>8), int(b>>8); id != s.id || clicks != s.clicks%256 {
		return fmt.Errorf("%w: it shows page %d after %d clicks, not %d after %d", errWrongPicture, id, clicks, s.id, s.clicks)
	}
	return nil
}

func (s *session) close() error { return s.call("DELETE", s.path, nil, nil) }

// visit is a whole session of some clicks.
func (s *server) visit(id, clicks int) error {
	session, err := s.open(id, "")
	if err != nil {
		return err
	}
	for err == nil && session.clicks < clicks {
		err = session.click()
	}
	return errors.Join(err, session.close())
}
