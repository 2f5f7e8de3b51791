package effect

import (
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// maxRecordLevels is how many objects around a name belong to its record, as in {id, attributes: {title: {text}}}.
	maxRecordLevels = 3
	// maxName is the longest text that is taken for a row's name, in bytes.
	maxName = 300
)

// A document is data that the page had: an answer, a frame, what storage held, or what the page itself sent earlier.
type document struct {
	// source names the call that it came with.
	source string
	origin string
	at     time.Time
	root   *traffic.Node
	// key is the one that it is stored under in IndexedDB.
	key string
	// fromPage marks what the page sent. ofStep marks that, and the answer to it, where the step wrote.
	fromPage, ofStep bool
}

// loadedData finds things in what the page has loaded. It reads nothing until it is asked.
type loadedData struct {
	step      *step
	documents []document
	read      bool
	// records has those that have been searched for, by name.
	records map[string][]record
	named   *[]string
}

// A record is the part of a document that is about one row.
type record struct {
	document document
	node     *traffic.Node
	facts    []fact
}

func sourceOf(c traffic.Call) string {
	if c.IsStorage() {
		return storagePattern(c.Path, nil)
	}
	return traffic.SpellRoute(c.Method, c.Origin, Pattern(c.Path, nil), c.Operation)
}

// all returns the documents, oldest first.
func (l *loadedData) all() []document {
	if l.read {
		return l.documents
	}
	l.read = true
	stored := map[string]bool{}
	for _, c := range l.step.Calls {
		d := document{source: sourceOf(c), origin: c.Origin, at: c.Started}
		writes := c.Kind == traffic.Write || c.IsStorage()
		d.ofStep = writes && !c.Started.Before(l.step.began)
		answer := d
		if c.IsStorage() { // what a key held was there before the write, and before the step if this is its first write
			answer.at, answer.ofStep = c.Started.Add(-time.Nanosecond), stored[c.Path]
			answer.fromPage, stored[c.Path] = answer.ofStep, d.ofStep
			d.key = c.Path[strings.LastIndex(c.Path, "/")+1:]
		}
		for _, answer.root = range c.Loaded() {
			l.documents = append(l.documents, answer)
		}
		if d.root, d.fromPage = c.Sent(), true; writes && c.Outcome == traffic.Accepted {
			l.documents = append(l.documents, d)
		}
	}
	for _, frame := range l.step.Frames {
		origin, _ := l.step.App.Place(frame.URL)
		for _, m := range traffic.Messages(frame) {
			d := document{source: "a socket", origin: origin, at: frame.Time, root: traffic.Tree(m.Body), fromPage: frame.Sent}
			d.ofStep = frame.Sent && !frame.Time.Before(l.step.began)
			l.documents = append(l.documents, d)
		}
	}
	l.documents = slices.DeleteFunc(l.documents, func(d document) bool { return d.root == nil })
	slices.SortStableFunc(l.documents, func(a, b document) int { return a.at.Compare(b.at) })
	return l.documents
}

// beside returns what stood beside a row's name in the data that had come by some time. Texts are the rest of the row.
func (l *loadedData) beside(name string, texts []string, by time.Time) (facts []fact) {
	for _, found := range l.recordsOf(name, texts) {
		if !found.document.at.Before(by) {
			continue
		}
		for _, known := range found.facts {
			known.own = found.document.ofStep && found.document.fromPage
			facts = append(facts, known)
		}
	}
	return facts
}

// recordsOf finds the objects that hold the most of a name, which may be put together from several values.
func (l *loadedData) recordsOf(name string, texts []string) []record {
	if known, ok := l.records[name]; ok {
		return known
	}
	wanted, best := words.Squash(name), 0
	var records []record
	for _, d := range l.all() {
		holders, covered := holdersOf(d.root, name)
		if covered*2 <= len(wanted) || covered < best {
			continue
		}
		if covered > best {
			records, best = nil, covered
		}
		for _, holder := range likeliest(holders, texts) {
			records = append(records, record{d, holder, factsAround(holder, d.key)})
		}
	}
	if l.records == nil {
		l.records = map[string][]record{}
	}
	l.records[name] = records
	return records
}

// holdersOf returns the objects whose own values cover the most of a name, and how many of its letters that is.
func holdersOf(root *traffic.Node, name string) (holders []*traffic.Node, best int) {
	lower, size := strings.ToLower(name), len(words.Squash(name))
	for n := range root.All() {
		covered := 0
		for _, child := range n.Children {
			fits := !weak(child.Value) && len(child.Value) <= len(name) && strings.Contains(lower, strings.ToLower(child.Value))
			if fits && words.HasPhrase(name, child.Value) {
				covered = min(size, covered+len(words.Squash(child.Value)))
			}
		}
		isTuple := n.Parent != nil && n.Parent.Shape == traffic.List
		if covered == 0 || covered < best || n.Shape == traffic.List && !isTuple {
			continue
		}
		if covered > best {
			holders, best = nil, covered
		}
		holders = append(holders, n)
	}
	return holders, best
}

// likeliest tells the records of one name apart by the rest of the row, among those of each list.
func likeliest(holders []*traffic.Node, texts []string) []*traffic.Node {
	shown := strings.Join(texts, "\n")
	scores, best := map[*traffic.Node]int{}, map[*traffic.Node]int{}
	for _, holder := range holders {
		for _, child := range holder.Children {
			if !namesID(child.Key) && isShownIn(shown, child.Value) {
				scores[holder]++
			}
		}
		best[holder.Parent] = max(best[holder.Parent], scores[holder])
	}
	return slices.DeleteFunc(holders, func(holder *traffic.Node) bool {
		return holdsItems(holder.Parent) && scores[holder] < best[holder.Parent]
	})
}

// isShownIn reports whether a row's text shows a value: as it is, as a number, or as a date in any format.
func isShownIn(text, value string) bool {
	if day, isDate := dayOf(value); isDate {
		has := func(layouts ...string) bool {
			return slices.ContainsFunc(layouts, func(layout string) bool { return hasToken(text, day.Format(layout)) })
		}
		return has("2", "02") && has("Jan", "January", "1", "01")
	}
	if number, isNumber := parseNumber(value); isNumber {
		numbers := numbersIn(text)
		return slices.Contains(numbers, number) || slices.Contains(numbers, number/100)
	}
	return !weak(value) && len(value) <= maxName && words.HasPhrase(text, value)
}

// factsAround lists the values of an object, of the objects in it, and of those around it up to its list.
func factsAround(holder *traffic.Node, key string) (facts []fact) {
	for _, child := range holder.Children {
		if child.Shape == traffic.Object {
			facts = append(facts, ownFacts(child, child.Key+".")...)
		}
	}
	at, prefix := holder, ""
	for range maxRecordLevels {
		facts = append(facts, ownFacts(at, prefix)...)
		switch {
		case at.Parent == nil && key != "":
			return append(facts, fact{source: inKey, value: key})
		case at.Parent == nil || at.Parent.Shape == traffic.List:
			return facts
		case keyedByID(at.Parent) || isID(at.Key):
			return append(facts, fact{source: inKey, value: at.Key})
		}
		at, prefix = at.Parent, prefix+"../"
	}
	return facts
}

func ownFacts(object *traffic.Node, prefix string) (facts []fact) {
	for _, child := range object.Children {
		if child.Value != "" {
			facts = append(facts, fact{source: prefix + child.Key, value: child.Value})
		}
	}
	return facts
}

var nameWords = strings.Fields("name title label subject email username text summary")

// namedInGoal lists the names of loaded records that the goal mentions, the longest first.
func (l *loadedData) namedInGoal() []string {
	if l.named != nil {
		return *l.named
	}
	var names []string
	goal := strings.ToLower(l.step.Goal)
	for _, d := range l.all() {
		for n := range d.root.All() {
			mentioned := !weak(n.Value) && len(n.Value) <= len(goal) && strings.Contains(goal, strings.ToLower(n.Value))
			if mentioned && hasWord(n.Key, nameWords) && words.HasPhrase(goal, n.Value) && !slices.Contains(names, n.Value) {
				names = append(names, n.Value)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	l.named = &names
	return names
}

// namesOfID lists the names of the loaded records that have an id.
func (l *loadedData) namesOfID(id string) (names []string) {
	for _, d := range l.all() {
		for n := range d.root.All() {
			if n.Value != id || n.Parent == nil || !sameName(n.Key, "id") || d.fromPage {
				continue
			}
			for _, member := range n.Parent.Children {
				if hasWord(member.Key, nameWords) && !weak(member.Value) && len(member.Value) <= maxName && !slices.Contains(names, member.Value) {
					names = append(names, member.Value)
				}
			}
		}
	}
	return names
}

// given returns the values that the app has given out by some time, outside of any list, by their keys.
// Of the data within a page's markup it takes only generated ids, since the rest may be the page's own code.
func (l *loadedData) given(by time.Time) (facts []fact) {
	var visit func(d document, n *traffic.Node)
	visit = func(d document, n *traffic.Node) {
		if n.Value != "" && (!d.fromPage || isID(n.Value) && !allDigits.MatchString(n.Value)) {
			facts = append(facts, fact{source: n.Key, value: n.Value})
		}
		if n.Shape == traffic.Object {
			for _, child := range n.Children {
				visit(d, child)
			}
		}
	}
	for _, d := range l.all() {
		if d.at.Before(by) {
			visit(d, d.root)
		}
	}
	return facts
}

// ids returns those of a path's segments that the page knows as ids.
func (l *loadedData) ids(path string) (ids []string) {
	segments := strings.Split(path, "/")
	for _, d := range l.all() {
		for n := range d.root.All() {
			if n.Value != "" && slices.Contains(segments, n.Value) && hasWord(n.Key, []string{"id", "uuid"}) {
				ids = append(ids, n.Value)
			}
		}
	}
	return ids
}
