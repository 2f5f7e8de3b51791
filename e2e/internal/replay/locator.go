package replay

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// maxFramePaths bounds the ways of reading a target's frame names that are tried.
const maxFramePaths = 16

func (r replayer) onTab(ctx context.Context, tab int) error {
	tabs, err := r.page.Tabs(ctx)
	if front := page.FrontOf(tabs) + 1; err == nil && front != max(tab, 1) {
		return verdict.NoTargetf("tab %d is in front, and the recording goes on in tab %d", front, max(tab, 1))
	}
	return err
}

// locator searches for a recorded place, in its own tab, frame and dialog only.
func (r replayer) locator(place recording.Place, tab int) drive.Search {
	if place.Target == nil {
		return drive.Search{}
	}
	target := *place.Target
	s := drive.Search{Name: target.String(), Words: target.Name, Narrow: "nothing was pressed, since the recording cannot tell them apart"}
	if around := slices.Concat(target.In, target.Row); len(around) > 0 {
		s.Words = around[len(around)-1]
	}
	s.Look = func(ctx context.Context) (found []browser.Element, err error) {
		if err := cmp.Or(r.onTab(ctx, tab), r.inDialog(ctx, place)); err != nil {
			return nil, err
		}
		for _, target.Frames = range r.framePaths(ctx, place.Target.Frames) {
			more, err := r.page.Locate(ctx, target)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		return found, nil
	}
	return s.Where(func(e browser.Element) bool { return e.Popup == place.Popup })
}

// inDialog makes sure that a dialog asks what it asked then, but for its numbers.
func (r replayer) inDialog(ctx context.Context, place recording.Place) error {
	if place.Dialog == "" {
		return nil
	}
	found, err := r.page.Find(ctx, drive.DialogMessage)
	blur := func(text string) string { return digits.ReplaceAllString(words.Fold(text), "0") }
	if message := drive.MessageOf(found); err == nil && blur(message) != blur(place.Dialog) {
		return verdict.NoTargetf("the dialog that was answered is not open").Versus(strconv.Quote(place.Dialog), cmp.Or(message, "no dialog"))
	}
	return err
}

// framePaths returns the frames that recorded names may stand for today.
func (r replayer) framePaths(ctx context.Context, named []browser.Frame) [][]browser.Frame {
	paths := [][]browser.Frame{nil}
	for _, frame := range named {
		origins := []string{frame.Origin} // one without an address stands as it is
		for _, request := range r.page.Log.All(ctx).Requests {
			loaded := origin.Of(request.URL)
			if request.Type == "Document" && frameName(r.page.App, loaded) == frame.Origin && !slices.Contains(origins[1:], loaded) {
				origins = append(origins, loaded)
			}
		}
		var longer [][]browser.Frame
		for _, path := range paths {
			for _, frame.Origin = range origins[min(1, len(origins)-1):] {
				longer = append(longer, append(slices.Clone(path), frame))
			}
		}
		paths = longer[:min(len(longer), maxFramePaths)]
	}
	return paths
}
