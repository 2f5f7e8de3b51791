package drive

import (
	"cmp"
	"context"
	"path"
	"path/filepath"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

func (d Driver) upload(ctx context.Context, args spec.Upload) error {
	s := d.Search(*cmp.Or(args.To, &spec.Target{CSS: "input[type=file]"}))
	if args.To == nil {
		s.Name, s.Narrow = "a file field", "name one with to:"
		s.whyAbsent = func(context.Context) string { return "name the button or the drop zone with to:" }
	}
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	if err := d.Page.ClickOn(ctx, e); err != nil {
		return err
	}
	names := make([]string, len(args.Files))
	for i, name := range args.Files {
		names[i] = path.Clean(filepath.ToSlash(name))
		d.Page.AddInputs(page.Input{Text: path.Base(names[i])})
	}
	chooser := d.SearchField(spec.Target{Text: "File name"}).inPopup()
	chooser.Name, chooser.Words, chooser.whyAbsent = "a file chooser with files to offer", "", nil
	dropped, err := d.dropUnlessAsked(ctx, d.again(e, s), names)
	if dropped || err != nil {
		return err
	}
	for _, name := range names {
		if err := d.Fill(ctx, chooser, name); err != nil {
			return err
		}
		file := d.Search(spec.Target{Role: "option"}).inPopup().Where(func(e browser.Element) bool { return words.Fold(e.Name) == words.Fold(name) })
		if found, err := file.All(ctx); err != nil || len(found) == 0 {
			return cmp.Or(err, error(verdict.Errorf("the file %q is not on offer", name).WithHint("its path starts from --files, or else from the test's folder")))
		}
		if err := d.clickOn(ctx, file); err != nil {
			return err
		}
	}
	return d.clickOn(ctx, d.Search(spec.Target{Role: "button", Text: "Open"}).inPopup())
}

// dropUnlessAsked waits for the file chooser that a click opens. While there is none, it tries dropping the files.
func (d Driver) dropUnlessAsked(ctx context.Context, zone Search, names []string) (dropped bool, err error) {
	dialog := d.Search(spec.Target{Role: "dialog"}).inPopup()
	err = d.Retry(ctx, func() error {
		if open, err := dialog.All(ctx); err != nil || len(open) > 0 {
			return err
		}
		e, err := zone.One(ctx)
		if err != nil {
			return err
		}
		dropped, err = d.gesture(ctx, e, browser.Gesture{Kind: browser.DropFiles, Files: names})
		if dropped || err != nil {
			return err
		}
		return verdict.Errorf("%s opens no file chooser, and takes no dropped files", e).
			WithHint("to: names the field, the button or the drop zone")
	})
	return dropped, err
}
