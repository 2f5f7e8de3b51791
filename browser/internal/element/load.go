package element

import (
	"context"
	"time"

	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// A Load is how a document came to be on the screen.
type Load struct {
	// URL is the address that was loaded, whatever a script has made of it since.
	URL string
	// Status is the one that the document got, from the server or a service worker. It is zero if there was none.
	Status int
	Frame  bool
	Time   time.Time
}

// Loads lists those of the page in front and of its visible frames.
func (f *Finder) Loads(ctx context.Context) ([]Load, error) {
	return gather(ctx, f, func(in geometry.Placed) ([]Load, error) {
		if in.Frame.Tab.Hidden {
			return nil, nil
		}
		load, err := targets.Eval[Load](ctx, in.Document, script.Agent, "load")
		load.URL, load.Frame, load.Time = f.Tree.AppURL(load.URL), !in.IsMain(), in.Created
		return []Load{load}, err
	})
}
