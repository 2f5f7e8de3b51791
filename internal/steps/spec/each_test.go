package spec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps/vars"
)

func loadRows(t *testing.T, file, content string) ([]*Test, error) {
	t.Chdir(t.TempDir())
	source := "name: A ${size} mug\neach: " + file + "\nsteps:\n  - do: Buy it\n  - expect: ${unit_price}"
	if err := errors.Join(os.WriteFile(file, []byte(content), 0o644), os.WriteFile("a.test.yaml", []byte(source), 0o644)); err != nil {
		t.Fatal(err)
	}
	return new(Loader).Load("a.test.yaml")
}

func TestRowsAreReadHoweverTheyWereSaved(t *testing.T) {
	for _, c := range [][2]string{
		{"rows.csv", "size,unit_price\nsmall,\"1,80 €\"\nlarge,007\n"},
		{"rows.CSV", "\ufeffSize;Unit price;\r\n;;\r\nsmall;1,80 €;\r\n\r\n large ; 007;"},
		{"rows.csv", "sep=|\rsize|Unit Price\rsmall|1,80 €\rlarge|007"},
		{"rows.tsv", "\nsize\tunit_price\nsmall\t1,80 €\nlarge\t007"},
		{"rows.json", `[{"size": "small", "unit_price": "1,80 €"}, {"unit_price": "007", "size": "large"}]`},
	} {
		tests, err := loadRows(t, c[0], c[1])
		var got []string
		for _, test := range tests {
			got = append(got, test.Name, test.Steps[1].Text)
		}
		if diff := cmp.Diff([]string{"A small mug", "1,80 €", "A large mug", "007"}, got); diff != "" {
			t.Errorf("%q: %v %s", c[1], err, diff)
		}
	}
}

func TestFaultsInRowsAreNamedWithTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"size,unit_price\n":                    "has no rows",
		"size,unit_price\nsmall,1,80":          `rows.csv:2:1: "80" has no heading in line 1`,
		"Prices,\nsize,unit_price\nsmall,1":    `"unit_price" has no heading in line 1`,
		"size,unit_price\nsmall":               `rows.csv:2:1: this row ends before the column "unit_price"`,
		"size,Size\nsmall,large":               "two columns",
		"size,unit_price\n5\" tall,1":          "rows.csv:2:1: bare",
		"size,unit_price\ngro\xdf,1":           "CSV UTF-8",
		"size,unit_price\nsmall,1\nlarge,":     "with the row at rows.csv:3:1",
		"kind,unit_price\nsmall,1":             "a.test.yaml:1:7: the rows have no column for ${size}",
		"size,price\nsmall,1":                  "unknown name ${unit_price}",
		"size\n" + strings.Repeat("x\n", 2001): "more than 2000 rows",
	} {
		if _, err := loadRows(t, "rows.csv", content); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60q: got %v, want %s", content, err, want)
		}
	}
}

func TestEachRowHasItsOwnNameAndRecording(t *testing.T) {
	tests, err := loadRows(t, "rows.csv", "size,unit_price\nX Large,1\nsmall,2\nsmall,3")
	var got []string
	for _, test := range tests {
		got = append(got, test.Name+" "+test.Steps[0].Recording)
	}
	want := []string{
		"A X Large mug a.row-x_large.recording.json",
		"A small mug (row 2: small) a.row-small.2.recording.json",
		"A small mug (row 3: small) a.row-small.3.recording.json",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(err, diff)
	}
}

func TestReadClock(t *testing.T) {
	now := time.Date(2027, 1, 31, 9, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"+30min": "2027-01-31T08:30:00Z", "+1d 2h": "2027-02-01T10:00:00Z", "-1.5s": "2027-01-31T07:59:58Z",
		"2028-02-29 10:15": "2028-02-29T09:15:00Z", "2028-02-29": "2028-02-28T23:00:00Z", "2028-02-29T10:15Z": "2028-02-29T10:15:00Z",
		"+30m": "", "30min": "", "2027-02-30": "", "+9999999w": "", "9999-01-01": "",
	} {
		at, err := ReadClock(text, now)
		if got := at.UTC().Format(time.RFC3339); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s is %s, %v", text, got, err)
		}
	}
}

// BenchmarkVars shows that the cost of a variable does not grow with their number.
func BenchmarkVars(b *testing.B) {
	for _, n := range []int{2000, 20000} {
		var source strings.Builder
		source.WriteString("steps: [{expect: x}]\nvars:\n  v0: a\n")
		for i := 1; i < n; i++ {
			fmt.Fprintf(&source, "  v%d: ${v%d}${env:NOT_SET:-}\n", i, i-1)
		}
		path := filepath.Join(b.TempDir(), "a.test.yaml")
		if err := os.WriteFile(path, []byte(source.String()), 0o644); err != nil {
			b.Fatal(err)
		}
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				test, err := first(new(Loader).Load(path))
				if err != nil {
					b.Fatal(err)
				}
				scope := vars.NewScope(time.Now(), new(secret.Set))
				for _, v := range test.Vars {
					if err := scope.Define(v.Name, v.Template); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
