package effect

// Which of the things that are known of a row is its id.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// holds reports whether a fact is a value. An attribute may have more around it, as "item_7" and "/items/7" have.
func (f fact) holds(value string) bool {
	switch {
	case f.endsWrapped(value):
		return true
	case strings.HasPrefix(f.source, "@") || namesID(f.source) && !allDigits.MatchString(f.value):
		return hasToken(f.value, value)
	case !weak(f.value) && isID(f.value) && hasToken(value, f.value): // a topic or a path with the id in it
		return true
	}
	return Value{Value: f.value}.heldBy(value) || f.source == inNumber && Value{Value: f.value, Match: InCents}.heldBy(value)
}

// wrappedID is a number at the end of a filter or an address, as in "eq.7" and "/users/7".
var wrappedID = regexp.MustCompile(`^(?:eq\.|\S*/)(\d+)/?$`)

func (f fact) endsWrapped(value string) bool {
	found := wrappedID.FindStringSubmatch(value)
	return found != nil && found[1] == f.value && f.isID() && !timeLike.MatchString(value)
}

// isID reports whether a fact's source is one that holds ids.
func (f fact) isID() bool {
	name, isAttribute := strings.CutPrefix(f.source, "@")
	return !f.shared && (namesID(f.source) || f.source == inKey || isAttribute && !hasWord(name, derivedWords) && !hasWord(name, quantityWords))
}

// How far a source of an id is trusted, least first.
const (
	anyText = iota
	formsOwnID
	possibleID
	likelyID
	trustedID
	sameNamedID
)

// trust ranks the sources of an id for a field. The address that a form posts to is last: the write is bound to agree with it.
func (f fact) trust(field string) int {
	switch {
	case sameName(f.source, field) || sameName(strings.TrimPrefix(f.source, "@data-"), field):
		if strings.HasPrefix(f.source, "@value") {
			return formsOwnID
		}
		return sameNamedID
	case slices.Contains([]string{"id", "_id", "uuid", "../id", "@id", "@data-id", "@key"}, f.source):
		return trustedID
	case namesID(f.source) && !strings.HasPrefix(f.source, "@value"), f.source == inKey:
		return likelyID
	case f.source == "@href" || strings.HasPrefix(f.source, "@data-"):
		return possibleID
	}
	return anyText
}

// bestSources returns the most trusted source in loaded data and the most trusted one on the page, of the facts that hold a field's value.
func bestSources(holding []fact, field string) (sources []string) {
	slices.SortStableFunc(holding, func(a, b fact) int { return cmp.Compare(b.trust(field), a.trust(field)) })
	for _, wanted := range []bool{false, true} {
		if i := slices.IndexFunc(holding, func(f fact) bool { return onPage(f.source) == wanted }); i >= 0 {
			sources = append(sources, holding[i].source)
		}
	}
	return sources
}

// lookUp returns the facts from the first of the sources that is still there. If none is, any id of the row will do.
// Where rows share a name, the data has an id for each, and the markup says which is this row's.
func lookUp(facts []fact, v Value) (found []fact) {
	for _, source := range v.From {
		own := slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return f.source != source || f.shared && v.Is == RowID })
		agreed := slices.DeleteFunc(slices.Clone(found), func(f fact) bool {
			return !slices.ContainsFunc(own, func(other fact) bool { return other.holds(f.value) })
		})
		switch {
		case len(found) == 0:
			found = own
		case len(agreed) > 0:
			found = agreed
		}
	}
	if len(found) > 0 {
		return found
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return v.Is == RowID && !f.isID() })
}
