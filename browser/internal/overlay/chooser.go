package overlay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// maxOffered is how many files the chooser lists, and maxWalked how many names it looks at to find them.
	maxOffered = 1000
	maxWalked  = 20 * maxOffered

	remoteUploads = "Files cannot be uploaded to a remote Chrome (--cdp-url), which cannot read Pillion's disk."
)

type offered struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	path string
}

func (o *Overlay) fileChooser(e page.EventFileChooserOpened) {
	f := o.tree.Frame(e.FrameID)
	if f == nil || f.Document() == nil || e.BackendNodeID == 0 {
		return
	}
	d := f.Document()
	spec := &dialog{Kind: "files", Multiple: e.Mode == "selectMultiple"}
	spec.Message = "There are no files to upload. Pillion offers only those under --files."
	if o.tree.Remote {
		spec.Message = remoteUploads
		o.tree.Notes.Add("dialog", remoteUploads)
	}
	o.tree.Notes.Add("dialog", "A file chooser is open. Click a file or type its name, then press Open.")
	o.add(&Popup{tab: f.Tab, owner: d, Modal: true, dialog: spec, reply: func(ctx context.Context, names []string) error {
		return targets.UnlessInterrupted(o.giveFiles(ctx, d, e.BackendNodeID, names))
	}})
}

func (o *Overlay) giveFiles(ctx context.Context, d *targets.Document, input cdp.BackendNodeID, names []string) error {
	if len(names) == 0 {
		return d.CallOn(ctx, input, script.Agent.Method("cancelChooser"))
	}
	paths, err := o.Offer(names)
	if err != nil {
		return err
	}
	_, err = targets.Ask(ctx, d.Host, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: input})
	return err
}

// Offer returns the paths of files that a page is about to be given, by the names that the chooser lists.
func (o *Overlay) Offer(names []string) ([]string, error) {
	if o.tree.Remote {
		return nil, errors.New("files cannot be uploaded to a remote Chrome (--cdp-url), which cannot read Pillion's disk")
	}
	files := o.offeredFiles()
	paths := make([]string, len(names))
	for i, name := range names {
		at := slices.IndexFunc(files, func(file offered) bool { return file.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("the file %q is not among those on offer", name)
		}
		paths[i] = files[at].path
	}
	o.config.Chosen(paths)
	return paths, nil
}

// SetExtraFile has one more file offered, in the place of any other of its name. An empty path takes that back.
func (o *Overlay) SetExtraFile(path string) { o.extra.Store(&path) }

func (o *Overlay) offeredFiles() []offered {
	files := listFiles(o.config.Files)
	path := *cmp.Or(o.extra.Load(), new(""))
	info, err := os.Stat(path)
	if err != nil {
		return files
	}
	files = slices.DeleteFunc(files, func(file offered) bool { return file.Name == info.Name() })
	return append(files, offered{info.Name(), info.Size(), path})
}

// listFiles returns the files under dir, leaving out hidden ones and links that lead elsewhere.
func listFiles(dir string) []offered {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	var files []offered
	seen := 0
	_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not offered
		seen++
		if len(files) == maxOffered || seen > maxWalked {
			return fs.SkipAll
		}
		hidden := err != nil || path != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := root.Stat(path); !hidden && err == nil && info.Mode().IsRegular() {
			files = append(files, offered{path, info.Size(), filepath.Join(dir, path)})
		}
		return nil
	})
	return files
}
