package browser

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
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
	// starved adds up, check by check, the longest that any page has waited for a core.
	starved atomic.Int64
	// starvedByPID is each page's own total at the last check. Only the checking goroutine uses it.
	starvedByPID map[int]time.Duration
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
		if errors.Is(b.weigh(options), wire.ErrStalled) && b.hung() {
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
	listed, err := wire.CallBrowser(context.Background(), b.root, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return err
	}
	var own int64
	starved := map[int]time.Duration{}
	for _, process := range listed.ProcessInfo {
		if process.Type == "renderer" {
			starved[int(process.ID)] = b.process.Starved(int(process.ID))
		}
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
	b.watchdog.noteStarved(starved)
	return nil
}

func (d *watchdog) noteStarved(byPID map[int]time.Duration) {
	var longest time.Duration
	for pid, total := range byPID {
		longest = max(longest, total-d.starvedByPID[pid])
	}
	d.starved.Add(int64(longest))
	d.starvedByPID = byPID
}

func (d *watchdog) starvedSoFar() time.Duration { return time.Duration(d.starved.Load()) }

// explainCrashes has a window say why a tab or frame has crashed, if the watchdog did it.
func (d *watchdog) explainCrashes(tree *targets.Tree) {
	tree.Subscribe(targets.Hooks{Ended: func(h *targets.Host) {
		if k := d.kill.Load(); k != nil && time.Since(k.at) < blameWindow && h.Root != nil && h.Crashed() {
			tree.Notes.Add("recovered", "A page took more than %d MB of memory (--max-tab-memory), and was stopped.", k.limit>>20)
		}
	}})
}
