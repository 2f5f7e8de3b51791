// Package emulation makes a window's tabs show scripts the device, language and place that its settings ask for.
package emulation

import (
	"context"
	"fmt"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/security"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// Settings are what pages are shown.
type Settings struct {
	Display                                  actions.Size
	Scale                                    float64
	Locale, TimeZone, ColorScheme, UserAgent string
	// Device is empty, or one of [Devices].
	Device      string
	Geolocation *Geolocation
	// ClockAhead, if set, is how far the pages' date is ahead of the real one.
	ClockAhead *time.Duration
	// OwnUserAgent is Chrome's, which must be named again to change only the language.
	OwnUserAgent string
	// IgnoreCertErrors is for a remote Chrome, whose traffic does not pass the gate.
	IgnoreCertErrors bool
}

// An Emulator gives each tab and cross-site frame of a tree the same settings.
type Emulator struct {
	tree *targets.Tree

	mu       sync.Mutex
	settings Settings
}

// New applies the settings to the tree's hosts from now on.
func New(tree *targets.Tree, settings Settings) *Emulator {
	e := &Emulator{tree: tree, settings: settings}
	tree.Subscribe(targets.Hooks{Attached: func(h *targets.Host) { e.send(h) }})
	return e
}

// Set changes the settings of a window that has only its first, blank tab.
func (e *Emulator) Set(ctx context.Context, settings Settings) error {
	e.mu.Lock()
	e.settings = settings
	e.mu.Unlock()
	first := e.tree.Front()
	if first == nil {
		return nil
	}
	for _, reply := range e.send(first.Host) {
		if err := first.AwaitSetUp(ctx, reply); err != nil {
			return err
		}
		if err := reply.Wait(ctx); err != nil {
			return fmt.Errorf("the browser refused a setting: %w", err)
		}
	}
	return nil
}

// RestoreSize gives a tab's view the display's size again. When a page resizes its window, or enters or leaves
// full screen, Chrome gives the view the window's size and tells nobody.
func (e *Emulator) RestoreSize(tab *targets.Tab) { setDisplay(tab.Host, e.settingsOf(tab.Host)) }

func (e *Emulator) settingsOf(h *targets.Host) Settings {
	e.mu.Lock()
	defer e.mu.Unlock()
	if h.Hidden() {
		return Settings{Display: e.settings.Display, Scale: 1}
	}
	return e.settings
}

func setDisplay(h *targets.Host, s Settings) *wire.Reply {
	width, height := int64(s.Display.Width), int64(s.Display.Height)
	return wire.Send(h.Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height, DeviceScaleFactor: s.Scale,
	}).Reply
}

func (e *Emulator) send(h *targets.Host) (replies []*wire.Reply) {
	if h.Root == nil {
		return nil
	}
	s := e.settingsOf(h)
	await := func(reply *wire.Reply) { replies = append(replies, reply) }
	if h.Kind == targets.Page {
		await(setDisplay(h, s))
	}
	if s.IgnoreCertErrors && h.Kind == targets.Page {
		await(wire.Send(h.Session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}).Reply)
	}
	if s.ColorScheme != "" {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: s.ColorScheme}}
		await(wire.Send(h.Session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}).Reply)
	}
	if s.UserAgent+s.Locale+s.Device != "" {
		await(wire.Send(h.Session, emulation.SetUserAgentOverride, s.userAgent()).Reply)
	}
	if s.Device != "" {
		touch := emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: touchPoints}
		await(wire.Send(h.Session, emulation.SetTouchEmulationEnabled, touch).Reply)
		await(wire.Send(h.Session, emulation.SetScrollbarsHidden, emulation.SetScrollbarsHiddenParams{Hidden: true}).Reply)
	}
	if p := s.Geolocation; p != nil {
		place := emulation.SetGeolocationOverrideParams{Latitude: &p.Latitude, Longitude: &p.Longitude, Accuracy: &p.Accuracy}
		await(wire.Send(h.Session, emulation.SetGeolocationOverride, place).Reply)
	}
	if s.ClockAhead != nil {
		await(setClock(h, *s.ClockAhead))
	}
	if s.Locale != "" {
		await(wire.Send(h.Session, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: s.Locale}).Reply)
	}
	if s.TimeZone != "" {
		await(wire.Send(h.Session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: s.TimeZone}).Reply)
	}
	return replies
}

// Grant gives every origin permissions, by their names in the Permissions API.
func (e *Emulator) Grant(ctx context.Context, names ...string) error {
	for _, name := range names {
		_, err := wire.CallBrowser(ctx, e.tree.Browser, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: "granted", BrowserContextID: e.tree.ID,
		})
		if err != nil {
			return fmt.Errorf("cannot grant the permission %q: %w", name, err)
		}
	}
	return nil
}
