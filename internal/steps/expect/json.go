package expect

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// A Difference is the first place at which JSON is not what a test wants.
type Difference struct {
	// Path leads to the value, as in items[0].gift.
	Path        string
	Wanted, Got string
}

// Describe makes an error of the difference. Its message goes on from what.
func (d Difference) Describe(what string, excerpt func(string) string) *verdict.Error {
	place, label := "it", ""
	if d.Path != "" {
		place, label = d.Path, d.Path+": "
	}
	if d.Got == "" {
		return verdict.Errorf("%s: %s is missing", what, place).Versus(label+d.Wanted, "no "+cmp.Or(d.Path, "JSON"))
	}
	return verdict.Errorf("%s: %s is %s, not %s", what, place, excerpt(d.Got), excerpt(d.Wanted)).Versus(label+d.Wanted, label+d.Got)
}

// A JSONRule says how JSON is compared. An object may always have more fields than are wanted, and a list any order.
type JSONRule struct {
	// LongerLists lets a list that is not wanted empty have more items.
	LongerLists bool
	// Reveal fills in the secrets of a wanted text.
	Reveal func(string) string
}

// Compare returns nil if JSON holds what is wanted. A nil node wants nothing.
func (r JSONRule) Compare(wanted *yamlfile.Node, got gjson.Result) *Difference {
	if wanted == nil {
		return nil
	}
	return r.compare(wanted, got, "")
}

func (r JSONRule) compare(wanted *yamlfile.Node, got gjson.Result, path string) *Difference {
	switch {
	case !got.Exists():
	case wanted.Kind == yamlfile.Map && got.IsObject():
		members := got.Map()
		for _, pair := range wanted.Pairs {
			if d := r.compare(pair.Value, members[pair.Key.Text], strings.TrimPrefix(path+"."+pair.Key.Text, ".")); d != nil {
				return d
			}
		}
		return nil
	case wanted.Kind == yamlfile.List && got.IsArray():
		return r.compareLists(wanted, got, path)
	case wanted.Kind == yamlfile.Null && got.Type == gjson.Null:
		return nil
	case wanted.Kind == yamlfile.Scalar && sameScalar(r.Reveal(wanted.Text), wanted.Quoted, got):
		return nil
	}
	return &Difference{path, spec.SpellJSON(wanted), got.Raw}
}

func (r JSONRule) compareLists(wanted *yamlfile.Node, got gjson.Result, path string) *Difference {
	items := got.Array()
	tooLong := len(items) > len(wanted.Items) && (!r.LongerLists || len(wanted.Items) == 0)
	if tooLong || len(items) < len(wanted.Items) {
		return &Difference{path, progress.Count(len(wanted.Items), "item") + ", " + spec.SpellJSON(wanted), progress.Count(len(items), "item") + ", " + got.Raw}
	}
	owners, unmatched := assign(len(wanted.Items), len(items), func(i, j int) bool { return r.compare(wanted.Items[i], items[j], "") == nil })
	if unmatched < 0 {
		return nil
	}
	// The item that is most like the wanted one tells what is wrong.
	item := wanted.Items[unmatched]
	nearest := likest(owners, func(j int) int { return r.likeness(item, items[j]) })
	return r.compare(item, items[nearest], fmt.Sprintf("%s[%d]", path, nearest))
}

// likeness counts the wanted fields that an object has.
func (r JSONRule) likeness(wanted *yamlfile.Node, got gjson.Result) (same int) {
	members := got.Map()
	for _, pair := range wanted.Pairs {
		if r.compare(pair.Value, members[pair.Key.Text], "") == nil {
			same++
		}
	}
	return same
}

// sameScalar takes an unquoted 2 for the number or the text, since a form has only text.
func sameScalar(wanted string, quoted bool, got gjson.Result) bool {
	switch got.Type {
	case gjson.String:
		return got.Str == wanted
	case gjson.Number:
		// Whole numbers are compared as they are written, since long ids do not fit a float.
		number, err := strconv.ParseFloat(wanted, 64)
		fractional := err == nil && gjson.Valid(wanted) && strings.Contains(wanted+got.Raw, ".")
		return !quoted && (got.Raw == wanted || fractional && number == got.Num)
	case gjson.True, gjson.False:
		return !quoted && got.Raw == wanted
	default:
		return false
	}
}
