package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	probeInterval = 200 * time.Millisecond
	// probeTimeout is generous, since a development server may compile on its first request.
	probeTimeout = time.Minute
)

// await waits until the named origins answer at all, and each of waitFor answers well. The browser itself waits for the start URL.
func (a *App) await(ctx context.Context, waitFor []string, say func(string)) (err error) {
	config := a.sessions.Config()
	origins := slices.Sorted(maps.Values(config.Origins))
	if len(origins)+len(waitFor) == 0 {
		return nil
	}
	p, err := newProber(ctx, a.sessions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	limit, setting := config.Settings.AppWait, "--app-wait"
	if a.server != nil {
		limit, setting = a.commands.Timeout, "app.timeout"
	}
	deadline := time.Now().Add(limit)
	for i, address := range slices.Concat(origins, waitFor) {
		target := p.target(address)
		target.strict = i >= len(origins)
		if p.probe(ctx, target) == nil {
			continue
		}
		say("Waiting for " + target.address)
		if err := p.await(ctx, target, deadline, nil); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("%s did not come up within %v (%w): start the app, or raise %s", target.address, limit, err, setting)
		}
	}
	return nil
}

// A prober asks addresses through a session, whose window knows the hosts, certificates and headers by which the app is reached.
type prober struct {
	session *session.Session
	client  *http.Client
}

// A target is an address that must answer. Where strict is true, the answer must be a good one.
type target struct {
	address string
	strict  bool
}

func newProber(ctx context.Context, sessions *session.Manager) (*prober, error) {
	s, err := sessions.Create(ctx, session.Options{Name: "Waiting for the app"})
	if err != nil {
		return nil, err
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	p := &prober{session: s, client: &http.Client{Timeout: probeTimeout, CheckRedirect: stay}}
	if p.client.Transport, err = s.Page().Transport(ctx); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *prober) close() error {
	return errors.Join(p.session.Close(trace.SessionEnded{}), os.RemoveAll(p.session.Dir()))
}

func (p *prober) target(address string) target {
	switch {
	case strings.HasPrefix(address, "/"):
		address = origin.Of(p.session.URL()) + address
	case !strings.Contains(address, "://"):
		address = "http://" + address
	}
	return target{address: address}
}

// await probes until the target answers, and else returns its last failure. Closing giveUp ends the wait.
func (p *prober) await(ctx context.Context, t target, deadline time.Time, giveUp <-chan struct{}) error {
	for {
		err := p.probe(ctx, t)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(probeInterval):
		case <-giveUp:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// probe takes any answer but a proxy's excuse for a sign of life.
func (p *prober) probe(ctx context.Context, t target) error {
	method := http.MethodHead
	if t.strict {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, t.address, nil)
	if err != nil {
		return err
	}
	response, err := p.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	status := response.StatusCode
	fromProxy := status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
	if fromProxy || t.strict && status >= http.StatusBadRequest {
		return fmt.Errorf("it answers %s", response.Status)
	}
	return nil
}
