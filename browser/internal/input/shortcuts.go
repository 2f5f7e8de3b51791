package input

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A shortcut is what a browser with a window does for a chord. A headless one does nothing.
type shortcut struct {
	// reserved is true if the page never gets the keys.
	reserved bool
	run      func(ctx context.Context, d *Driver, tab *targets.Tab) error
}

// spell writes a chord one way, whatever the order of its keys.
func spell(keys []actions.Key) string {
	var modifiers, others []string
	for _, key := range keys {
		if key.Modifier() {
			modifiers = append(modifiers, string(key))
		} else {
			others = append(others, string(key))
		}
	}
	slices.Sort(modifiers)
	return strings.Join(append(slices.Compact(modifiers), others...), "+")
}

func findShortcut(keys []actions.Key) *shortcut {
	switch chord := spell(keys); chord {
	case "Alt+ArrowLeft", "BrowserBack":
		return onTab(func(ctx context.Context, tab *targets.Tab) error { return navigate.Travel(ctx, tab, -1) })
	case "Alt+ArrowRight", "BrowserForward":
		return onTab(func(ctx context.Context, tab *targets.Tab) error { return navigate.Travel(ctx, tab, 1) })
	case "F5", "Control+F5", "Shift+F5", "Control+r", "Control+Shift+r", "BrowserRefresh":
		return onTab(navigate.Reload)
	case "Escape":
		return onTab(navigate.Stop)
	case "Control+l", "Alt+d", "F6":
		return &shortcut{run: openAddressBar}
	case "Control+p":
		return onTree(false, func(tree *targets.Tree) { tree.Notes.AddPrint() })
	case "Control+f", "F3":
		return onlyNote("This browser has no find bar. Scroll to look for the text.")
	case "Control+-", "Control+=", "Control++", "Control+Shift+=":
		return onlyNote("This browser does not zoom. Scroll to see more.")
	case "Control+t", "Control+n":
		return &shortcut{reserved: true, run: newTab}
	case "Control+w", "Control+F4":
		return &shortcut{reserved: true, run: closeTab}
	case "Control+Tab", "Control+PageDown":
		return switchTo(true, func(front, _ int) int { return front + 1 })
	case "Control+Shift+Tab", "Control+PageUp":
		return switchTo(true, func(front, _ int) int { return front - 1 })
	default:
		if digit, ok := strings.CutPrefix(chord, "Control+"); ok && len(digit) == 1 && digit >= "1" && digit <= "9" {
			return switchTo(false, func(_, count int) int { return min(int(digit[0]-'0'), count) - 1 })
		}
		return nil
	}
}

func onTab(run func(context.Context, *targets.Tab) error) *shortcut {
	return &shortcut{run: func(ctx context.Context, _ *Driver, tab *targets.Tab) error { return run(ctx, tab) }}
}

func onTree(reserved bool, run func(*targets.Tree)) *shortcut {
	return &shortcut{reserved: reserved, run: func(_ context.Context, d *Driver, _ *targets.Tab) error {
		run(d.Tree)
		return nil
	}}
}

func switchTo(reserved bool, pick func(front, count int) int) *shortcut {
	return onTree(reserved, func(tree *targets.Tree) { tree.SwitchTab(pick) })
}

// onlyNote tells a model that keys did nothing, or it would go on as if they had.
func onlyNote(text string) *shortcut {
	return onTree(false, func(tree *targets.Tree) { tree.Notes.Add("keys", "%s", text) })
}

func openAddressBar(_ context.Context, d *Driver, tab *targets.Tab) error {
	d.Overlay.OpenAddressBar(tab, d.Navigator.GoTo)
	return nil
}

func newTab(ctx context.Context, d *Driver, _ *targets.Tab) error {
	if len(d.Tree.Tabs()) >= targets.MaxTabs {
		return fmt.Errorf("%d tabs are open, which is the limit: close one with Ctrl+W", targets.MaxTabs)
	}
	tab, err := d.Tree.OpenTab(ctx, false)
	if err != nil {
		return err
	}
	d.Tree.Notes.Add("tab", "A new tab is in front. Type a URL and press Enter.")
	return openAddressBar(ctx, d, tab)
}

// closeTab closes the tab as its close button would, so the page may ask first.
func closeTab(ctx context.Context, d *Driver, tab *targets.Tab) error {
	wire.Send(tab.Host.Session, page.Close, cdp.Empty{})
	goneOrAsking := func() bool { return tab.Host.Gone() || d.Tree.Held() }
	if err := d.Tree.Waiter.Pause(ctx, d.Tree.FrozenAfter(), goneOrAsking); err != nil || goneOrAsking() {
		return err
	}
	return tab.Close(ctx)
}

const onMac = runtime.GOOS == "darwin"

// macChords are those whose Linux twins are more than a change of modifier.
var macChords = map[string][]actions.Key{
	"Meta+ArrowLeft": {"Home"}, "Meta+Shift+ArrowLeft": {actions.Shift, "Home"},
	"Meta+ArrowRight": {"End"}, "Meta+Shift+ArrowRight": {actions.Shift, "End"},
	"Meta+ArrowUp": {actions.Control, "Home"}, "Meta+Shift+ArrowUp": {actions.Control, actions.Shift, "Home"},
	"Meta+ArrowDown": {actions.Control, "End"}, "Meta+Shift+ArrowDown": {actions.Control, actions.Shift, "End"},
	"Meta+Backspace": {actions.Control, actions.Shift, "Backspace"},
	"Meta+[":         {actions.Alt, "ArrowLeft"}, "Meta+]": {actions.Alt, "ArrowRight"},
}

// forThisSystem turns a Mac's chord into the one that does the same here. Models use both, whatever the system.
func forThisSystem(keys []actions.Key) []actions.Key {
	at := slices.Index(keys, actions.Meta)
	if at < 0 || keys[len(keys)-1].Modifier() || slices.Contains(keys, actions.Control) {
		return keys
	}
	if twin, ok := macChords[spell(keys)]; ok && !onMac {
		return twin
	}
	twin := slices.Clone(keys)
	twin[at] = actions.Control
	if onMac && findShortcut(twin) == nil {
		return keys
	}
	return twin
}

var macCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "y": "redo", "Shift+z": "redo"}

// editingCommands returns what a Mac's menu bar would do for the held keys. Elsewhere, Chrome does it by itself.
func editingCommands(held []actions.Key) []string {
	if !onMac {
		return nil
	}
	modifier, rest, _ := strings.Cut(spell(held), "+")
	if command := macCommands[rest]; command != "" && (modifier == "Meta" || modifier == "Control") {
		return []string{command}
	}
	return nil
}
