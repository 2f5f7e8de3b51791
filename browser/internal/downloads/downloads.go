// Package downloads saves the files that pages download, under their own names and within limits.
package downloads

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// The limits keep a page from filling the disk.
const (
	maxCount = 200
	maxSize  = 1 << 30
)

// A Folder takes the downloads of one window.
type Folder struct {
	tree *targets.Tree
	log  *pagelog.Log

	mu       sync.Mutex
	dir      string
	fileName func(string) string
	// active holds those under way, by the name that Chrome saves them under.
	active map[string]*download
	begun  int
	// latest is when the last began. asked is when a page asked for one that has not begun.
	latest, asked time.Time
}

type download struct {
	Progress
	refusal string
}

// Progress is a download that is under way. One that has only been asked for has no name.
type Progress struct {
	Name  string
	Since time.Time
}

// New returns a folder that takes nothing until Allow.
func New(tree *targets.Tree, log *pagelog.Log) *Folder {
	return &Folder{tree: tree, log: log, active: map[string]*download{}}
}

// Allow has downloads saved in dir, or refused if that is empty. If fileName is not nil, it changes the names that pages suggest.
func (f *Folder) Allow(ctx context.Context, dir string, fileName func(string) string) error {
	f.update(func() { f.dir, f.fileName = dir, fileName })
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: f.tree.ID, EventsEnabled: new(true)}
	if dir != "" {
		params.Behavior, params.DownloadPath = "allowAndName", dir
	}
	_, err := wire.CallBrowser(ctx, f.tree.Browser, cdpbrowser.SetDownloadBehavior, params)
	return err
}

func (f *Folder) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

// Expect says that a page has asked for a download, which may be one that has begun since a time.
func (f *Folder) Expect(since time.Time) {
	f.update(func() {
		if !f.latest.After(since) {
			f.asked = time.Now()
		}
	})
}

// UnderWay returns the downloads that have been asked for or have begun, and have not ended.
func (f *Folder) UnderWay() (all []Progress) {
	f.update(func() {
		if !f.asked.IsZero() {
			all = append(all, Progress{Since: f.asked})
		}
		for _, d := range f.active {
			all = append(all, d.Progress)
		}
	})
	return all
}

// Began takes in a download that the browser has reported, if it is this window's.
func (f *Folder) Began(e cdpbrowser.EventDownloadWillBegin) {
	frame := f.tree.Frame(e.FrameID)
	if frame == nil {
		return
	}
	f.update(func() {
		name := e.SuggestedFilename
		if f.fileName != nil {
			name = f.fileName(name)
		}
		d := &download{Progress: Progress{Name: safeName(name), Since: time.Now()}}
		f.active[e.GUID] = d
		f.asked, f.latest = time.Time{}, d.Since
		f.begun++
		switch {
		case f.begun > maxCount:
			f.refuse(e.GUID, fmt.Sprintf("a session may download at most %d files", maxCount))
		case f.tree.Remote:
			d.refusal = "a remote Chrome (--cdp-url) cannot save to Pillion's disk"
		case f.dir == "":
			d.refusal = "this session has no folder for downloads"
		}
	})
	frame.EndNavigationAndCloseIfEmpty()
}

func (f *Folder) refuse(guid, reason string) {
	f.active[guid].refusal = reason
	wire.Send(f.tree.Browser, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: guid, BrowserContextID: f.tree.ID})
}

// Progressed takes in the browser's news of a download, if it is this window's.
func (f *Folder) Progressed(e cdpbrowser.EventDownloadProgress) {
	f.update(func() {
		d := f.active[e.GUID]
		switch {
		case d == nil:
		case e.State == "inProgress":
			if max(e.ReceivedBytes, e.TotalBytes) > maxSize && d.refusal == "" {
				f.refuse(e.GUID, "it is larger than 1 GiB")
			}
		case e.State == "completed" && d.refusal == "":
			f.save(e.GUID, d.Name, int64(e.ReceivedBytes))
		default:
			f.discard(e.GUID)
			f.tree.Notes.Add("download", "The download of %q failed: %s.", d.Name, cmp.Or(d.refusal, "it was cut off"))
		}
	})
}

func (f *Folder) save(guid, name string, size int64) {
	delete(f.active, guid)
	path, err := rename(f.dir, guid, name)
	if err != nil {
		f.tree.Notes.Add("download", "The download of %q could not be saved: %v.", name, err)
		return
	}
	f.log.Add(pagelog.Download{Name: filepath.Base(path), Path: path, Size: size})
	f.tree.Notes.Add("download", "Downloaded %q (%d bytes).", filepath.Base(path), size)
}

func (f *Folder) discard(guid string) {
	delete(f.active, guid)
	if f.dir == "" {
		return
	}
	for _, name := range []string{guid, guid + ".crdownload"} {
		_ = os.Remove(filepath.Join(f.dir, name)) // Chrome may have removed it
	}
}

// Close removes what there is of the downloads that have not ended.
func (f *Folder) Close() {
	f.update(func() {
		for guid := range f.active {
			f.discard(guid)
		}
	})
}
