package emulation

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// ShrinkScreen makes a headless Chrome's own screen tiny, and returns its size, or zero if Chrome is too old for that.
//
// Chrome copies every frame into a window that nobody sees, so a tiny window saves that work. Pages and captures have
// the emulated size. The screen must be as small, or going full screen would resize the view.
func ShrinkScreen(ctx context.Context, browser wire.Session) actions.Size {
	const width, height = 2, 1 // pages are told its orientation
	screens, err := wire.Call(ctx, browser, emulation.GetScreenInfos, cdp.Empty{})
	if err != nil || len(screens.ScreenInfos) != 1 {
		return actions.Size{}
	}
	params := emulation.UpdateScreenParams{ScreenID: screens.ScreenInfos[0].ID, Width: width, Height: height}
	if _, err := wire.Call(ctx, browser, emulation.UpdateScreen, params); err != nil {
		return actions.Size{}
	}
	return actions.Size{Width: width, Height: height}
}
