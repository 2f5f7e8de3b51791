package emulation

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/chromedp/cdproto/emulation"

	"github.com/pillion-dev/pillion/actions"
)

// A Device is a kind of touch screen.
type Device struct {
	Display actions.Size
	Scale   float64
	// mobile is what tells a phone from a tablet in Android's user agent.
	mobile bool
}

// Devices has them by name.
var Devices = map[string]Device{
	"phone":  {Display: actions.Size{Width: 390, Height: 844}, Scale: 2, mobile: true},
	"tablet": {Display: actions.Size{Width: 820, Height: 1180}, Scale: 2},
}

// touchPoints is as many fingers as Android reports.
const touchPoints = 5

// A Geolocation is a place on Earth, in degrees. Its Accuracy is in metres.
type Geolocation struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Accuracy  float64 `json:"accuracy,omitempty"`
}

var chromeVersion = regexp.MustCompile(`Chrome/(\d+)`)

// userAgent is the one that was asked for, or else that of this Chrome on the device.
func (s Settings) userAgent() emulation.SetUserAgentOverrideParams {
	params := emulation.SetUserAgentOverrideParams{UserAgent: cmp.Or(s.UserAgent, s.OwnUserAgent), AcceptLanguage: s.Locale}
	device, isDevice := Devices[s.Device]
	version := chromeVersion.FindStringSubmatch(s.OwnUserAgent)
	if !isDevice || version == nil || s.UserAgent != "" {
		return params
	}
	safari := "Safari"
	if device.mobile {
		safari = "Mobile Safari"
	}
	params.UserAgent = fmt.Sprintf("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.0.0 %s/537.36", version[1], safari)
	params.UserAgentMetadata = &emulation.UserAgentMetadata{
		Brands: []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: version[1]}}, Platform: "Android", Mobile: device.mobile,
	}
	return params
}
