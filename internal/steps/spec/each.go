package spec

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// Limits on the rows of one test.
const (
	maxRows   = 2000
	maxRowsMB = 16
)

// A row holds the values of one of a file's tests.
type row struct {
	// columns have their names as the test's steps write them.
	columns []yamlfile.Pair
	number  int
	// key tells its recording from the other rows'.
	key string
}

// rowsOf reads what stands under each: a list, or the name of a file that holds one.
func (l *Loader) rowsOf(each *yamlfile.Node) (rows []row, err error) {
	list := each
	if each.Kind == yamlfile.Scalar {
		if list, err = l.readRows(each); err != nil {
			return nil, err
		}
	}
	switch {
	case list.Kind != yamlfile.List:
		return nil, list.Errorf("each takes a list of rows, such as [{size: small}, {size: large}], or the name of a .csv or .json file")
	case len(list.Items) == 0:
		return nil, each.Errorf("each has no rows, so the test would never run")
	case len(list.Items) > maxRows:
		return nil, each.Errorf("each has %d rows: the limit is %d, so split them between files", len(list.Items), maxRows)
	}
	for i, item := range list.Items {
		r, err := newRow(item)
		if err != nil {
			return nil, err
		}
		r.number = i + 1
		rows = append(rows, r)
		if err := sameColumns(rows[0], r, item.Position); err != nil {
			return nil, err
		}
	}
	giveKeys(rows)
	return rows, nil
}

func (l *Loader) readRows(name *yamlfile.Node) (*yamlfile.Node, error) {
	path := besideFile(name.File, name.Text)
	l.opened(path)
	kind := strings.ToLower(filepath.Ext(path))
	if !slices.Contains([]string{".csv", ".tsv", ".json"}, kind) {
		return nil, name.Errorf("each takes a list of rows, or the name of a .csv or .json file")
	}
	if !exists(path) {
		return nil, name.Errorf("there is no file %s (the path starts from this file's folder)", path)
	}
	if kind == ".json" {
		return readComposed(path)
	}
	data, err := files.ReadText(path, maxRowsMB)
	if err != nil {
		return nil, name.Errorf("%v", err)
	}
	return parseCSV(path, norm.NFC.String(string(data)))
}

var notInName = regexp.MustCompile(`[^\p{L}\p{N}_-]+`)

// columnName lets a heading such as "Unit price" be written ${unit_price}.
func columnName(heading string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(heading), "_"), "_")
}

func newRow(item *yamlfile.Node) (r row, err error) {
	if len(item.Pairs) == 0 {
		return r, item.Errorf("a row is names with values, such as {size: small}")
	}
	seen := map[string]bool{}
	for _, pair := range item.Pairs {
		name := columnName(pair.Key.Text)
		switch {
		case pair.Value.Kind != yamlfile.Scalar:
			return r, pair.Key.Errorf(`%.60q must have one value: write "" for an empty one, and put quotes around text that starts with # or [`, pair.Key.Text)
		case seen[name]:
			return r, pair.Key.Errorf("two columns are called %.60q", name)
		}
		if err := vars.CheckName(name); err != nil {
			return r, pair.Key.Errorf("%v (the first line must name the columns)", err)
		}
		seen[name] = true
	}
	return row{columns: item.Pairs}, nil
}

// values has each value under its column's heading, and under the plain form of that.
func (r row) values() map[string]string {
	values := map[string]string{}
	for _, pair := range r.columns {
		values[pair.Key.Text], values[columnName(pair.Key.Text)] = pair.Value.Text, pair.Value.Text
	}
	return values
}

func sameColumns(first, other row, at yamlfile.Position) error {
	values := other.values()
	for _, pair := range first.columns {
		if _, has := values[columnName(pair.Key.Text)]; !has {
			return at.Errorf("this row has no %.60q, which the first one has", pair.Key.Text)
		}
	}
	if len(other.columns) > len(first.columns) {
		return at.Errorf("this row has more columns than the first one")
	}
	return nil
}

// giveKeys names each row after its first value, which stays when rows are added or moved. Rows that share one get their numbers too.
func giveKeys(rows []row) {
	const longest = 40 // characters
	taken := map[string]int{}
	for i, r := range rows {
		rows[i].key = fmt.Sprintf("%.*s", longest, columnName(r.columns[0].Value.Text))
		taken[rows[i].key]++
	}
	for i, r := range rows {
		if taken[r.key] > 1 || r.key == "" {
			rows[i].key = fmt.Sprintf("%s.%d", r.key, r.number)
		}
	}
}

// buildEach returns a test for each row, or the one test of a file that has none.
func (l *Loader) buildEach(path string, node *yamlfile.Node, whole bool) (tests []*Test, err error) {
	at := indexOfKey(node, "each")
	if at < 0 {
		test, err := l.build(path, node, row{}, whole)
		return []*Test{test}, err
	}
	rows, err := l.rowsOf(node.Pairs[at].Value)
	if err != nil {
		return nil, err
	}
	rest := *node
	rest.Pairs = slices.Delete(slices.Clone(node.Pairs), at, at+1)
	names := map[string]int{}
	for _, r := range rows {
		values := r.values()
		filled, err := mapTexts(&rest, func(text string) (string, error) { return placeholder.Substitute(text, values) })
		var test *Test
		if err == nil {
			test, err = l.build(path, filled, r, whole)
		}
		if err != nil {
			return nil, r.blame(err)
		}
		tests = append(tests, test)
		names[test.Name]++
	}
	for i, test := range tests {
		if names[test.Name] > 1 {
			test.Name += fmt.Sprintf(" (row %d: %.40s)", i+1, words.Tidy(rows[i].columns[0].Value.Text))
		}
	}
	return tests, nil
}

// blame names the row of a fault that the first row did not have.
func (r row) blame(err error) error {
	if r.number == 1 {
		return err
	}
	return fmt.Errorf("%w (with the row at %s)", err, r.columns[0].Value.Position)
}

// defineRow gives the row's values to the shared files too, which its test's own text has already.
func (r *reader) defineRow(own row, file *yamlfile.Node) {
	if at := indexOfKey(file, "name"); at >= 0 && own.number > 0 {
		for _, name := range placeholder.Names(r.test.Name) {
			r.fail(file.Pairs[at].Value.Errorf("the rows have no column for ${%.60s}, and only their values can stand in a name", name))
		}
	}
	for _, pair := range own.columns {
		name := columnName(pair.Key.Text)
		if name != Download && r.known[name] {
			r.fail(pair.Key.Errorf("%s is a variable already: give the column another name", name))
		}
		r.test.Vars = append(r.test.Vars, Var{name, r.template(pair.Value)})
		r.define(name, pair.Key.Position)
	}
}
