package storage

import (
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// LogWrites puts what the tree's pages and frames write to local storage and IndexedDB into the page log, from now on.
func LogWrites(tree *targets.Tree, log *pagelog.Log) {
	type report struct {
		pagelog.StorageWrite
		TooLong, Unreadable bool
	}
	tree.Subscribe(targets.Hooks{Attached: func(h *targets.Host) {
		if h.Hidden() {
			return
		}
		targets.OnReport(h, "store", func(r report, from runtime.ExecutionContextID) {
			write := r.StorageWrite
			write.Time, write.Source = time.Now(), h.SourceOfScript(from)
			if r.TooLong {
				write.Gap = pagelog.Cut
			} else if r.Unreadable {
				write.Gap = pagelog.Unreadable
			}
			log.Add(write)
		})
	}})
}
