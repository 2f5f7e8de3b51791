package e2e

import (
	"cmp"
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

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	probeInterval = 200 * time.Millisecond
	// probeTimeout is generous, since a development server may compile on its first request.
	probeTimeout = time.Minute
)

// awaitApp waits until the named origins answer at all, and the extra addresses answer well. The browser itself waits for the start URL.
func awaitApp(ctx context.Context, sessions *session.Manager, extra []string, b *board) (err error) {
	config := sessions.Config()
	own := slices.Sorted(maps.Values(config.Origins))
	if len(own)+len(extra) == 0 {
		return nil
	}
	// A session's window knows the hosts, certificates and headers by which the app is reached.
	s, err := sessions.Create(ctx, session.Options{Name: "Waiting for the app"})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close(trace.SessionEnded{}), os.RemoveAll(s.Dir())) }()
	client := &http.Client{Timeout: probeTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if err := s.Inspect(ctx, func(w *browser.Window) error { client.Transport = w.Transport(); return nil }); err != nil {
		return err
	}
	deadline := time.Now().Add(config.Settings.AppWait)
	for i, address := range slices.Concat(own, extra) {
		if strings.HasPrefix(address, "/") {
			address = origin.Of(config.URL) + address
		} else if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		for tries := 0; ; tries++ {
			err := probe(ctx, client, address, i >= len(own))
			if err == nil {
				break
			}
			if ctx.Err() != nil || time.Now().After(deadline) {
				return cmp.Or(ctx.Err(), fmt.Errorf("%s did not come up within %v (%w): start the app, or raise --app-wait", address, config.Settings.AppWait, err))
			}
			if tries == 0 {
				b.say("Waiting for " + address)
			}
			select {
			case <-time.After(probeInterval):
			case <-ctx.Done():
			}
		}
	}
	return nil
}

// probe takes any answer but a proxy's excuse for a sign of life. Where strict is true, it must be a good one.
func probe(ctx context.Context, client *http.Client, address string, strict bool) error {
	method := http.MethodHead
	if strict {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout || strict && status >= http.StatusBadRequest {
		return fmt.Errorf("it answers %s", response.Status)
	}
	return nil
}
