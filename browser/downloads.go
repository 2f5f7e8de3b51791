package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	maxDownloads    = 200
	maxDownloadSize = 1 << 30
	maxFileName     = 200 // bytes
)

type downloads struct {
	active map[string]*download // by the name that Chrome saves them under
	begun  int
	latest time.Time
}

type download struct {
	name    string
	since   time.Time
	refusal string
}

func (w *Window) allowDownloads(ctx context.Context) error {
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: w.id, EventsEnabled: new(true)}
	if dir := w.settings.Downloads; dir != "" {
		params.Behavior, params.DownloadPath = "allowAndName", dir
	}
	_, err := call(ctx, w.browser.root, cdpbrowser.SetDownloadBehavior, params)
	return err
}

func (w *Window) downloadBegan(e cdpbrowser.EventDownloadWillBegin) {
	f := w.frames[e.FrameID]
	if f == nil {
		return
	}
	d := &download{name: safeName(e.SuggestedFilename), since: time.Now()}
	w.downloads.active[e.GUID] = d
	w.activity.download, w.downloads.latest = time.Time{}, d.since
	w.endNavigation(f)
	if w.downloads.begun++; w.downloads.begun > maxDownloads {
		w.refuseDownload(e.GUID, fmt.Sprintf("a session may download at most %d files", maxDownloads))
	} else if w.browser.remote() {
		d.refusal = remoteDownloads
	} else if w.settings.Downloads == "" {
		d.refusal = "this session has no folder for downloads"
	}
	w.closeIfEmpty(f)
}

func (w *Window) refuseDownload(guid, reason string) {
	w.downloads.active[guid].refusal = reason
	wire.Send(w.browser.root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: guid, BrowserContextID: w.id})
}

func (w *Window) downloadProgressed(e cdpbrowser.EventDownloadProgress) {
	d := w.downloads.active[e.GUID]
	switch {
	case d == nil:
	case e.State == "inProgress":
		if max(e.ReceivedBytes, e.TotalBytes) > maxDownloadSize && d.refusal == "" {
			w.refuseDownload(e.GUID, "it is larger than 1 GiB")
		}
	case e.State == "completed" && d.refusal == "":
		delete(w.downloads.active, e.GUID)
		path, err := nameDownload(w.settings.Downloads, e.GUID, d.name)
		if err != nil {
			w.note("download", "The download of %q could not be saved: %v.", d.name, err)
			return
		}
		saved := Download{Name: filepath.Base(path), Path: path, Size: int64(e.ReceivedBytes)}
		w.events.add(saved)
		w.note("download", "Downloaded %q (%d bytes).", saved.Name, saved.Size)
	default:
		w.discardDownload(e.GUID)
		w.note("download", "The download of %q failed: %s.", d.name, cmp.Or(d.refusal, "it was cut off"))
	}
}

func (w *Window) discardDownload(guid string) {
	delete(w.downloads.active, guid)
	if dir := w.settings.Downloads; dir != "" {
		for _, name := range []string{guid, guid + ".crdownload"} {
			_ = os.Remove(filepath.Join(dir, name)) // Chrome may have removed it
		}
	}
}

func (w *Window) discardDownloads() {
	for guid := range w.downloads.active {
		w.discardDownload(guid)
	}
}

// nameDownload gives a finished download its own name, numbered if that is taken.
func nameDownload(dir, guid, name string) (string, error) {
	extension := filepath.Ext(name)
	for n := 1; n <= 10*maxDownloads; n++ {
		path := filepath.Join(dir, name)
		if n > 1 {
			path = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(path, extension), n, extension)
		}
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, os.Rename(filepath.Join(dir, guid), path)
		}
	}
	return "", errors.New("too many files have that name")
}

// safeName makes a server's suggestion into a plain, visible file name.
func safeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested)
	name = strings.TrimRight(strings.TrimLeft(name, ".- "), ". ")
	if len(name) > maxFileName {
		const kept = 20 // of the end, for the extension
		name = strings.ToValidUTF8(name[:maxFileName-kept], "") + strings.ToValidUTF8(name[len(name)-kept:], "")
	}
	return cmp.Or(name, "download")
}

func (w *Window) downloadedSince(since time.Time) bool { return w.downloads.latest.After(since) }
