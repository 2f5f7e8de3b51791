package effect

// A record that the app gives out again after a write. It must not have lost a member that the write was not about.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pillion-dev/pillion/internal/traffic"
)

// A recordKey tells one record from all others. A number, or what may be another record's id, does so only at one place in one source.
type recordKey struct{ id, source, path string }

// emptiedMember returns the name of a member that a record had filled before the step wrote, and now has empty, or "".
func (l *loadedData) emptiedMember() string {
	before, after := map[recordKey]*traffic.Node{}, map[recordKey]*traffic.Node{}
	latest, written := before, l.step.Moments[l.step.prints.firstWrite()].Time
	for _, d := range l.all() {
		if d.at.After(written) {
			latest = after
		}
		for n := range d.root.All() {
			if id := idOf(n); id != nil && id.Value != "" && !d.fromPage {
				key := recordKey{id: id.Value}
				if allDigits.MatchString(id.Value) || id.Key != "id" {
					key.source, key.path = d.source, pathOf(n)
				}
				latest[key] = n
			}
		}
	}
	emptied := map[string]bool{}
	for key, record := range after {
		was := cmp.Or(before[key], record)
		for _, now := range record.Children {
			if old := was.Child(now.Key); old != nil && isFilled(old) && !isFilled(now) {
				emptied[old.Key] = true
			}
		}
	}
	return cmp.Or(slices.Sorted(maps.Keys(emptied))...)
}

// idOf returns a record's "id", or else its first member that is named like one, as "patientId".
func idOf(n *traffic.Node) *traffic.Node {
	i := slices.IndexFunc(n.Children, func(member *traffic.Node) bool { return n.Shape == traffic.Object && namesID(member.Key) })
	if i < 0 {
		return nil
	}
	return cmp.Or(n.Child("id"), n.Children[i])
}

func isFilled(n *traffic.Node) bool { return n.Value != "" || len(n.Children) > 0 }
