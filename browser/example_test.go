package browser_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// Find a button, click it, and look once the request that it sent has been answered.
func Example() {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><button onclick="fetch('/').then(() => { document.title = 'Saved'; })">Save</button>`)
	}))
	defer app.Close()
	if err := save(context.Background(), app.URL); err != nil {
		fmt.Println(err)
	}
	// Output: Saved 1280x800
}

func save(ctx context.Context, url string) error {
	chrome, err := browser.Launch(ctx, browser.Options{Path: os.Getenv("PILLION_CHROME")})
	if err != nil {
		return err
	}
	defer chrome.Close()
	window, err := chrome.Open(ctx, browser.Settings{})
	if err != nil {
		return err
	}
	if _, err := window.Do(ctx, actions.Action{Kind: actions.Goto, URL: url}, browser.Settled); err != nil {
		return err
	}
	found, err := window.Find(ctx, browser.Query{Text: "Save"})
	if err != nil || len(found) != 1 {
		return fmt.Errorf("found %v: %w", found, err)
	}
	if _, err := window.Do(ctx, actions.Action{Kind: actions.Click, At: found[0].Point}, browser.Settled); err != nil {
		return err
	}
	view, err := window.Look(ctx)
	fmt.Println(view.Title, view.Frame.Size())
	return err
}
