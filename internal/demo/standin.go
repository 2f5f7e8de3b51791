package demo

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
)

const notice = "A scripted stand-in plays the model, over OpenAI's real protocol. Its token counts are made up.\n" +
	"Set OPENAI_API_KEY or ANTHROPIC_API_KEY to see a real model do this."

const lookLimit = 30 * time.Second

// A StandIn plays the model on a loopback port.
//
// It cannot see, so it asks the session where things are; but it acts only through the protocol, like any model.
// Each move follows from the state of the page, so it carries on after a person has taken over.
type StandIn struct {
	date    time.Time
	pause   time.Duration
	server  *fakemodel.Server
	session atomic.Pointer[session.Session]
}

// NewStandIn starts a stand-in that waits for pause before each turn, so that a person can follow.
func (d *Demo) NewStandIn(pause time.Duration) *StandIn {
	s := &StandIn{date: d.date, pause: pause}
	s.server = fakemodel.Start(s.play)
	return s
}

// Configure makes the stand-in the model, and has every viewer told so.
func (s *StandIn) Configure(config *pillion.Config) {
	config.Vendor, config.Model, config.Notice = "openai", "stand-in", notice
	config.APIKey, config.BaseURL = fakemodel.Key, s.server.OpenAIURL
}

// Join gives the stand-in the session that it plays in, before the task starts.
func (s *StandIn) Join(playing *session.Session) { s.session.Store(playing) }

// Close stops the stand-in.
func (s *StandIn) Close() { s.server.Close() }

func (s *StandIn) play(request *fakemodel.Request) fakemodel.Reply {
	select {
	case <-time.After(s.pause):
	case <-request.Done:
		return fakemodel.Reply{}
	}
	if request.Turn == 1 {
		return fakemodel.Comment("I'll start by looking at the page.").And(fakemodel.Look())
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookLimit)
	defer cancel()
	find := func(query browser.Query) ([]browser.Element, error) { return s.session.Load().Page().Find(ctx, query) }
	return (&page{date: s.date, find: find}).reply()
}
