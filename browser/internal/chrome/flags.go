package chrome

import (
	"os"
	"slices"
	"strings"
	"syscall"
)

var fixedFlags = []string{
	"--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	"--mute-audio", "--password-store=basic", "--use-mock-keychain", "--disable-breakpad", "--disable-crash-reporter",

	// All traffic goes through a window's gate, and Chrome starts none of its own.
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
	"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-domain-reliability",
	"--disable-client-side-phishing-detection", "--disable-field-trial-config", "--disable-auto-reload",

	// Every tab runs as if in front, and takes input at once.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-popup-blocking", "--disable-prompt-on-repost",
	"--disable-back-forward-cache", "--allow-pre-commit-input",

	// A desktop with a mouse, whose frames are whole and true to colour.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	"--disable-smooth-scrolling", "--disable-checker-imaging", "--force-color-profile=srgb",
	"--disable-gpu-compositing", "--disable-gpu-rasterization", "--enable-unsafe-swiftshader",

	// Each frame would also paint 4,000 pixels on every side of the view, ready for a flick of the wheel.
	"--enable-features=CDPScreenshotNewSurface,ExpandCompositedCullRect:pixels/256/changed_enough/128",
	"--disable-features=" + strings.Join([]string{
		"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LocalNetworkAccessChecks", "PaintHolding", "Prerender2",
		"Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication", "OverlayScrollbar",
		// Each navigation would set up a new frame and compositor.
		"RenderDocument",
		// After a click or a key, the page's requests and timers would wait for the next frame.
		"DeferRendererTasksAfterInput",
		// Chromium would start renderers for each window's toolbar, which nobody sees.
		"InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI",
	}, ","),
}

func flags(config Config, profile string) []string {
	all := append(slices.Clone(fixedFlags), "--user-data-dir="+profile, "--ignore-certificate-errors-spki-list="+config.TrustedKey)
	if !config.Sandbox {
		all = append(all, "--no-sandbox")
	}
	if sharedMemoryIsSmall() {
		all = append(all, "--disable-dev-shm-usage")
	}
	return all
}

// sharedMemoryIsSmall is true in a container with the default 64 MB, where tabs would crash.
func sharedMemoryIsSmall() bool {
	var fs syscall.Statfs_t
	return syscall.Statfs("/dev/shm", &fs) != nil || float64(fs.Bavail)*float64(fs.Bsize) < 1<<30
}

// environment gives Chrome what it needs to find libraries, fonts and
// certificates, and none of this program's keys and secrets.
func environment(profile string) []string {
	needed := []string{"PATH=", "HOME=", "USER=", "TZ=", "LD_", "DYLD_", "FONTCONFIG_", "XDG_DATA_", "XDG_CACHE_", "SSL_CERT_", "CHROME_"}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc(needed, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	// Chrome makes a socket under TMPDIR, and does not start if its path is long.
	const longestTemp = 55
	if len(profile) <= longestTemp {
		env = append(env, "TMPDIR="+profile)
	}
	// In a locale that is not UTF-8, or not installed, Chrome silently drops files whose names are not ASCII.
	return append(env, "XDG_CONFIG_HOME="+profile, "LC_ALL=C.UTF-8")
}
