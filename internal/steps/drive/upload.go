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
	if err := d.clickOn(ctx, d.Search(*cmp.Or(args.To, &spec.Target{CSS: "input[type=file]"}))); err != nil {
		return err
	}
	chooser := d.SearchField(spec.Target{Text: "File name"}).inPopup()
	chooser.Name, chooser.Words = "a file chooser with files to offer", ""
	for _, name := range args.Files {
		name = path.Clean(filepath.ToSlash(name))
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
		d.Page.AddInputs(page.Input{Text: path.Base(name)})
	}
	return d.clickOn(ctx, d.Search(spec.Target{Role: "button", Text: "Open"}).inPopup())
}
