package session

import (
	"context"
	"sync"

	"github.com/pillion-dev/pillion/browser"
)

// Quality is the size and pace of live frames.
type Quality = browser.WatchOptions

// The qualities. All who watch at one quality share one stream of frames.
var (
	Full      = Quality{FPS: 30}
	Thumbnail = Quality{MaxWidth: 480, FPS: 2}
)

// feeds are a session's live pictures.
type feeds struct {
	viewOnce sync.Once
	viewed   chan struct{}

	mu      sync.Mutex
	running map[Quality]*feed
	closed  bool
	owners  sync.WaitGroup
}

func newFeeds() *feeds { return &feeds{viewed: make(chan struct{}), running: map[Quality]*feed{}} }

type feed struct {
	viewers map[chan []byte]bool
	last    []byte // a still page sends no more, and a late viewer needs one
	stop    context.CancelFunc
}

// Frames delivers the live picture as JPEGs until stop is called. A frame that has not been
// taken is replaced by the next. Frames are made only while somebody watches.
func (s *Session) Frames(quality Quality) (frames <-chan []byte, stop func()) {
	all, viewer := s.feeds, make(chan []byte, 1)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.closed || s.window == nil {
		return nil, func() {}
	}
	f := all.running[quality]
	if f == nil {
		f = s.startFeed(quality)
	}
	f.viewers[viewer] = true
	if f.last != nil {
		viewer <- f.last
	}
	return viewer, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(f.viewers, viewer)
		if len(f.viewers) == 0 && all.running[quality] == f {
			delete(all.running, quality)
			f.stop()
		}
	}
}

func (s *Session) startFeed(quality Quality) *feed {
	all := s.feeds
	ctx, stop := context.WithCancel(context.Background())
	f := &feed{viewers: map[chan []byte]bool{}, stop: stop}
	all.running[quality] = f
	all.owners.Go(func() {
		err := s.window.Watch(ctx, quality, func(jpeg []byte) {
			all.mu.Lock()
			defer all.mu.Unlock()
			f.publish(jpeg)
		})
		if err != nil && ctx.Err() == nil && s.life.err() == nil {
			s.manager.config.Logger.Warn("the live picture has stopped", "id", s.ID(), "error", err)
		}
	})
	return f
}

func (f *feed) publish(jpeg []byte) {
	f.last = jpeg
	for viewer := range f.viewers {
		select {
		case <-viewer:
		default:
		}
		viewer <- jpeg
	}
}

func (all *feeds) close() {
	all.mu.Lock()
	all.closed = true
	for _, f := range all.running {
		f.stop()
	}
	all.mu.Unlock()
	all.owners.Wait()
}

// Viewed notes that somebody has opened the session's stream.
func (s *Session) Viewed() { s.feeds.viewOnce.Do(func() { close(s.feeds.viewed) }) }

// Watched is closed once somebody has.
func (s *Session) Watched() <-chan struct{} { return s.feeds.viewed }
