package mcptools

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/outline"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A visit is what a client has done in a session, and been told of it.
type visit struct {
	session *session.Session
	app     traffic.App
	// turn keeps the calls that act in order, since agents send several at once. It guards script.
	turn   *semaphore.Weighted
	script script

	mu   sync.Mutex
	refs outline.Refs
	log  logReader
	// tab and outline are the page as the client last saw it.
	tab     browser.Tab
	outline []string
}

// visits holds a visit for each session that has not ended.
type visits struct {
	// alone is set when there is one client, which may then leave out the session's id.
	alone bool

	mu   sync.Mutex
	all  map[*session.Session]*visit
	last string
}

func (vs *visits) of(s *session.Session, origins map[string]string) *visit {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	maps.DeleteFunc(vs.all, func(other *session.Session, _ *visit) bool { return other.Trace().Summary().Over() })
	if vs.all == nil {
		vs.all = map[*session.Session]*visit{}
	}
	if vs.all[s] == nil {
		vs.all[s] = &visit{session: s, app: traffic.App{Start: s.URL(), Origins: origins}, turn: semaphore.NewWeighted(1)}
	}
	return vs.all[s]
}

func (vs *visits) latest() string {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	return vs.last
}

func (vs *visits) opened(s *session.Session) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.alone {
		vs.last = s.ID()
	}
}

func (t *tools) find(id string) (*visit, error) {
	id = cmp.Or(id, t.visits.latest())
	if id == "" {
		return nil, errors.New("no session was named: call open, and pass the id that it returns as session")
	}
	live, err := t.config.Live(id)
	if err != nil {
		return nil, err
	}
	return t.visits.of(live, t.config.Sessions.Config().Origins), nil
}

func (t *tools) start(ctx context.Context, url string) (*visit, error) {
	if t.project != nil {
		if err := t.project.StartApp(ctx); err != nil {
			return nil, err
		}
	}
	opened, err := t.config.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	t.visits.opened(opened)
	return t.visits.of(opened, t.config.Sessions.Config().Origins), nil
}

// inTurn acts in a session, and adds to the answer what came of it.
func (v *visit) inTurn(ctx context.Context, picture bool, act func(*answer) error) (a answer, err error) {
	if err := v.turn.Acquire(ctx, 1); err != nil {
		return a, err
	}
	defer v.turn.Release(1)
	if err := act(&a); err != nil {
		return a, err
	}
	if picture && a.picture.PNG == nil {
		err = v.act(ctx, &a, nil)
	}
	v.report(ctx, &a)
	return a, err
}

func (v *visit) redact(text string) string { return v.session.Secrets().Redact(text) }
