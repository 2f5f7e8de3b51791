// Package clipboard gives each window a clipboard of its own, although Chrome has one for the whole process.
//
// The agent reports what a page copies, and answers scripts that read from the window's copy. Only a paste reads
// Chrome's clipboard, which is first filled with the window's own content if another window has copied since.
package clipboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/semaphore"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// pasteAttempts allows for other windows that copy in the moment between the filling and the paste.
	pasteAttempts = 3
	// shortestPart is the length from which a part of a secret is treated as the secret. Shorter ones are ordinary words.
	shortestPart = 6
)

// Chrome is the clipboard of one Chrome process.
type Chrome struct {
	pasting *semaphore.Weighted
	// owner is the number of the board that wrote to it last, and zero while it is empty.
	owner, boards atomic.Int64
}

// NewChrome returns the clipboard of a process that has just started.
func NewChrome() *Chrome { return &Chrome{pasting: semaphore.NewWeighted(1)} }

// content is what was copied, by media type. A picture is in base64.
type content map[string]string

// A Board is the clipboard of one window.
type Board struct {
	tree    *targets.Tree
	chrome  *Chrome
	number  int64
	secrets func() []string
	// filler is a hidden tab that writes to Chrome's clipboard. It belongs to the caller whose turn it is.
	filler *targets.Tab

	mu      sync.Mutex
	content content
	// origin is that of the frame in which the content was copied.
	origin string
}

// New returns an empty board, which follows the tree's pages from now on. Secrets may be nil.
func New(tree *targets.Tree, chrome *Chrome, secrets func() []string) *Board {
	b := &Board{tree: tree, chrome: chrome, number: chrome.boards.Add(1), secrets: secrets}
	tree.Subscribe(targets.Hooks{Attached: func(h *targets.Host) {
		targets.OnReport(h, "copy", func(copied content, from runtime.ExecutionContextID) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.content, b.origin = copied, h.SourceOfScript(from).Origin
			chrome.owner.Store(b.number)
		})
		targets.OnReport(h, "readClipboard", func(_ struct{}, from runtime.ExecutionContextID) {
			if d := h.DocumentOf(from); d != nil {
				shown, _ := b.contentFor(d.Origin) // a secret is simply not there
				d.Send(script.Agent.Call("clipboardRead", shown))
			}
		})
	}})
	return b
}

// contentFor refuses if the content holds a secret and was copied at another origin.
func (b *Board) contentFor(origin string) (content, error) {
	b.mu.Lock()
	copied, from := b.content, b.origin
	b.mu.Unlock()
	if (origin == "" || origin != from) && b.secrets != nil && copied.holdsAny(b.secrets()) {
		return nil, fmt.Errorf("what was copied holds a secret, so it cannot be pasted into %s", cmp.Or(origin, "the browser's own controls"))
	}
	return copied, nil
}

func (c content) holdsAny(secrets []string) bool {
	for _, text := range c {
		text = strings.TrimSpace(text)
		overlaps := func(secret string) bool {
			return secret != "" && strings.Contains(text, secret) || len(text) >= shortestPart && strings.Contains(secret, text)
		}
		if slices.ContainsFunc(secrets, overlaps) {
			return true
		}
	}
	return false
}

// Paste has press send the keys that paste into a document, which speaks for an origin.
// The agent stops any paste that was not announced so, and one that finds another window's content.
func (b *Board) Paste(ctx context.Context, into *targets.Document, origin string, press func() error) error {
	copied, err := b.contentFor(origin)
	if err != nil {
		return err
	}
	if err := b.chrome.pasting.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	defer b.chrome.pasting.Release(1)
	for attempt := range pasteAttempts {
		if owner := b.chrome.owner.Load(); attempt > 0 || owner != b.number && (owner != 0 || b.tree.Remote) {
			if err := b.fill(ctx, copied); err != nil {
				return fmt.Errorf("preparing the clipboard: %w", err)
			}
		}
		if stopped, err := tryPaste(ctx, into, copied["text/plain"], press); err != nil || !stopped {
			return err
		}
	}
	return errors.New("other sessions kept copying, so nothing was pasted: try again")
}

func tryPaste(ctx context.Context, into *targets.Document, text string, press func() error) (stopped bool, err error) {
	if err := targets.Run(ctx, into, script.Agent, "expectPaste", text); targets.Fatal(ctx, err) != nil {
		return false, err
	}
	if err := press(); err != nil {
		return false, err
	}
	stopped, err = targets.Eval[bool](ctx, into, script.Agent, "pasteStopped")
	return stopped, targets.Fatal(ctx, err)
}

// fill puts the window's content on Chrome's clipboard.
func (b *Board) fill(ctx context.Context, copied content) error {
	if b.filler == nil || b.filler.Main() == nil {
		tab, err := b.tree.OpenTab(ctx, true)
		if err != nil {
			return err
		}
		b.filler = tab
	}
	d := b.filler.Main()
	if d == nil {
		return targets.ErrInterrupted
	}
	d.Activate()
	b.chrome.owner.Store(b.number)
	return targets.Run(ctx, d, script.Agent, "fillClipboard", copied)
}
