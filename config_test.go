package pillion

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/browser"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestAConfigFileReachesTheBrowser(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "pillion.yaml")
	st.Check(t, os.WriteFile(path, []byte(`
url: ${UNSET_URL:-app:3000}/shop
origins:
  api: ${API_URL}
files: .
time_zone: Europe/Berlin
keep_size: 1.5 GiB
headers:
  api:
    Authorization: Bearer literal-token
  app: {X-Preview: "${PREVIEW}", X-Plain: readable}
http_credentials:
  https://stage.example: ada:open sesame
`), 0o644))
	t.Setenv("API_URL", "https://api.example:443/v1")
	t.Setenv("PREVIEW", "from-a-variable")
	config := DefaultConfig()
	st.Check(t, config.Load(path))
	p := st.Must(New(config))
	defer p.Close()

	got := p.sessions.Config()
	want := browser.Settings{
		Display: got.Settings.Display, AppWait: config.AppWait, Files: dir, TimeZone: "Europe/Berlin",
		Headers: map[string]map[string]string{
			"https://api.example": {"Authorization": "Bearer literal-token"},
			"http://app:3000":     {"X-Preview": "from-a-variable", "X-Plain": "readable"},
		},
		Credentials: map[string]browser.Credentials{"https://stage.example": {Username: "ada", Password: "open sesame"}},
	}
	if diff := cmp.Diff(want, got.Settings); diff != "" || got.URL != "http://app:3000/shop" {
		t.Errorf("at %s: %s", got.URL, diff)
	}
	if config.Out != "pillion-out" || config.KeepSize.String() != "1536MB" {
		t.Errorf("out is %s, and keep_size %s", config.Out, config.KeepSize)
	}
	if clean := p.secrets.Redact("literal-token, from-a-variable, open sesame, readable"); clean != "${HEADER}, ${HEADER}, ${HTTP_PASSWORD}, readable" {
		t.Errorf("redacted to %q", clean)
	}
}

func TestAConfigOfVersion1IsRead(t *testing.T) {
	var c Config
	st.Check(t, c.Load("testdata/v1/pillion.yaml"))
	got := []any{c.Secrets[1].Origins, c.Commands["reset"].Run, c.Shell.Allow, c.MaxTabMemory, c.KeepFor, c.Test.JUnit}
	want := []any{[]string{"https://pay.example.test"}, "make reset", []string{"ls"}, ByteSize(512 << 20), 7 * 24 * time.Hour, "testdata/v1/junit.xml"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAConfiguredTokenStaysOutOfTheLink(t *testing.T) {
	p := st.Must(New(Config{Out: t.TempDir(), ServerConfig: ServerConfig{Addr: "127.0.0.1:0", Token: "configured-0123456789"}}))
	defer p.Close()
	server := st.Must(p.Watch())
	if server.Link("x") != server.URL()+"/#/sessions/x" || p.secrets.Redact(server.Token()) != "${PILLION_TOKEN}" {
		t.Errorf("the link is %s", server.Link("x"))
	}
}

func TestAZeroConfigHasLimitsAndAChosenZeroHasNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pillion.yaml")
	st.Check(t, os.WriteFile(path, []byte("max_sessions: 0"), 0o644))
	var zero, loaded Config
	st.Check(t, loaded.Load(path))
	chosen := DefaultConfig()
	chosen.MaxSessions = 0
	for want, configs := range map[int][]Config{20: {zero}, 0: {loaded, chosen}} {
		for _, config := range configs {
			p := st.Must(New(config))
			if c := p.config; c.MaxSessions != want || c.MaxLife == 0 || c.MaxTabMemory == 0 {
				t.Errorf("want %d sessions, got %+v", want, c)
			}
			st.Check(t, p.Close())
		}
	}
}
