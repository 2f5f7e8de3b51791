package drive

import (
	"context"
	"errors"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// UntilPressed calls try again for as long as the page moves its target from under the press, which then has no effect.
func (d Driver) UntilPressed(try func() error) error {
	err := try()
	deadline := time.Now().Add(d.Timeout) // the first try may have waited for its target
	for errors.Is(err, browser.ErrMissed) {
		if time.Now().After(deadline) {
			return verdict.Errorf("%v (tried for %v)", err, d.Timeout).WithHint("expect what the page shows once it has stopped moving, before this step")
		}
		err = try()
	}
	return err
}

// clickOn waits for a match and clicks it.
func (d Driver) clickOn(ctx context.Context, s Search) error {
	return d.UntilPressed(func() error {
		e, err := d.Await(ctx, s)
		if err != nil {
			return err
		}
		return d.Page.ClickOn(ctx, e)
	})
}
