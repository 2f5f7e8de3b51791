package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
)

var (
	//go:embed report.html.tmpl
	pageSource string
	//go:embed report.css
	styles string
)

// stepsInView is how many of the steps before a failure stay unfolded, so that the failure is on the first screen.
const stepsInView = 3

func (s *Suite) html(dir string) ([]byte, error) {
	link := func(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).String() }
	page, err := template.New("report").Funcs(template.FuncMap{
		"styles":   func() template.CSS { return template.CSS(styles) },
		"duration": func(d trace.Millis) string { return progress.Duration(time.Duration(d)) },
		"count":    progress.Count,
		"link":     link,
		"next":     func(i int) int { return i + 1 },
		"fold":     fold,
		"facts":    factsOf,
		// A Go program that gives the runner no viewer has only the folder.
		"viewer": func(folder string) string {
			path := filepath.Join(folder, trace.PageFile)
			if _, err := os.Stat(filepath.Join(dir, path)); folder == "" || err != nil {
				return ""
			}
			return link(path)
		},
	}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	sorted := *s
	sorted.Tests = slices.SortedStableFunc(slices.Values(s.Tests), func(a, b Test) int {
		return slices.Index(statuses, a.Status) - slices.Index(statuses, b.Status)
	})
	var out bytes.Buffer
	err = page.Execute(&out, &sorted)
	return out.Bytes(), err
}

// folded is an attempt's steps, of which the earlier ones are out of view.
type folded struct{ Earlier, Shown []Step }

func fold(steps []Step) folded {
	first := slices.IndexFunc(steps, func(s Step) bool { return s.Failure != nil })
	earlier := first - stepsInView
	if earlier < 2 { // folding one step saves no room
		return folded{Shown: steps}
	}
	return folded{steps[:earlier], steps[earlier:]}
}

// factsOf leaves out expected and seen only where the table of writes says the very same.
func factsOf(step Step) []verdict.Fact {
	f := *step.Failure
	inTable := func(e verdict.Effect) bool {
		return e.Status() != Passed && (e.Recorded == "" || e.Recorded == f.Expected) && (e.Seen == "" || e.Seen == f.Seen)
	}
	if slices.ContainsFunc(step.Effects, inTable) {
		f.Expected, f.Seen = "", ""
	}
	return f.Facts()
}
