package browser

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
)

const (
	watchInterval = time.Second
	// lastChance follows a stall, which may have been this program's own: a suspended laptop, or Ctrl-Z.
	lastChance = 5 * time.Second
	// blameWindow is how soon after a kill a crash is put down to it. Chrome does not say which tabs a process runs.
	blameWindow = 3 * time.Second
)

// A watchdog is what the browser's regular check has found.
type watchdog struct {
	memory atomic.Int64
	kill   atomic.Pointer[kill]
}

type kill struct {
	at    time.Time
	limit int64
}

// Memory returns the bytes that Chrome held a moment ago, apart from its tabs: what only a restart frees.
// It is 0 for a remote Chrome, and outside Linux.
func (b *Browser) Memory() int64 { return b.watchdog.memory.Load() }

// guard checks on Chrome until it has ended. One that no longer answers is let go of, so that its owner starts another.
func (b *Browser) guard(options Options) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-b.Done():
			return
		case <-ticker.C:
		}
		if errors.Is(b.weigh(options), errStalled) && b.hung() {
			options.Logger.Warn("Chrome has stopped answering, and is given up")
			_ = b.disconnect() // Close reports it
		}
	}
}

func (b *Browser) hung() bool {
	ctx, cancel := context.WithTimeout(context.Background(), lastChance)
	defer cancel()
	return errors.Is(b.Ping(ctx), context.DeadlineExceeded)
}

// weigh measures Chrome's processes, and kills those that run a page which is past its limit.
func (b *Browser) weigh(options Options) error {
	if b.remote() {
		return b.Ping(context.Background())
	}
	listed, err := call(context.Background(), b.root, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return err
	}
	var own int64
	for _, process := range listed.ProcessInfo {
		switch used := b.process.Memory(int(process.ID)); {
		case process.Type != "renderer":
			own += used
		case options.MaxTabMemory > 0 && used > options.MaxTabMemory:
			options.Logger.Warn("a tab is past --max-tab-memory, and is stopped", "megabytes", used>>20)
			b.watchdog.kill.Store(&kill{time.Now(), options.MaxTabMemory})
			b.process.Kill(int(process.ID))
		}
	}
	b.watchdog.memory.Store(own)
	return nil
}

// blameMemory says why a tab or frame has just crashed, if the watchdog did it. The caller holds w.mu.
func (w *Window) blameMemory() {
	if k := w.browser.watchdog.kill.Load(); k != nil && time.Since(k.at) < blameWindow {
		w.note("recovered", "A page took more than %d MB of memory (--max-tab-memory), and was stopped.", k.limit>>20)
	}
}
