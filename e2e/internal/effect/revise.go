package effect

// Claims made anew from old ones: after a second sample, and after a change that a person may accept.

import (
	"math"
	"slices"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// keepWhatHolds drops each claim that the run does not bear out. A rule that misreads an app then costs a check, and never a false failure.
func (r *run) keepWhatHolds(c Claims) Claims {
	// A value that has to be hidden could not be compared again, unless it was typed and so has a name.
	isOpen := func(v Value) bool { return v.Is == Typed || r.step.Redact(v.Value) == v.Value }
	c = c.filter(isOpen, func(p PageClaim) bool { return r.checkPage(p, c) == "" })
	// Each round drops something. Without one value, what was sent back may no longer be as claimed.
	for dropped := true; dropped; {
		dropped = false
		for _, m := range r.matchWrites(c) {
			if m.write < 0 || m.sent == nil || len(m.found.wrong)+len(m.found.lost) == 0 {
				continue
			}
			w := &c.Writes[m.write]
			before := len(w.Values) + len(w.Fields)
			w.Values, w.Fields = m.valuesThatHold(*w), withoutFields(w.Fields, m.found.lost)
			dropped = dropped || len(w.Values)+len(w.Fields) < before
		}
	}
	return c
}

// valuesThatHold leaves out the values that the call did not meet. What they were about may then differ from what was loaded.
func (m match) valuesThatHold(w Write) (kept []Value) {
	var freed []string
	for i, v := range w.Values {
		if _, wrong := m.found.wrong[i]; !wrong {
			kept = append(kept, v)
		} else if v.aboutOneField() {
			freed = append(freed, v.Field)
		}
	}
	for i, v := range kept {
		if v.Is == AsLoaded {
			kept[i].Except = slices.Concat(v.Except, freed)
		}
	}
	return kept
}

func withoutFields(fields, lost []string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(name string) bool {
		return slices.ContainsFunc(lost, func(gone string) bool { return name == gone || name == gone+mayBeEmpty })
	})
}

// Essentials returns the claims without which a second run cannot be called the same step: its writes, with what was typed.
func (c Claims) Essentials() Claims {
	c = c.filter(func(v Value) bool { return !v.SameData && (v.Is == Typed || v.Is == File) }, PageClaim.isFault)
	for i, w := range c.Writes {
		c.Writes[i].Fields = nil
		c.Writes[i].Optional = w.Optional || w.timed && len(w.Values) == 0
	}
	return c
}

// Faults returns only the claims that the page shows no error.
func (c Claims) Faults() Claims {
	return Claims{Page: slices.DeleteFunc(slices.Clone(c.Page), func(p PageClaim) bool { return !p.isFault() })}
}

// WithoutRefusals does not ask again for the writes that the app refused. They were wrong turns, which a heal need not take.
func (c Claims) WithoutRefusals() Claims {
	c = c.clone()
	for i, w := range c.Writes {
		c.Writes[i].Optional = w.Optional || w.Refused()
	}
	return c
}

// Rebase ties the claims that depend on the page's data to the data of a sample, if they hold in it.
func Rebase(c Claims, s Sample) Claims {
	rebased := c
	if c.Data != "" {
		st := runFor(c, s).step
		rebased.Data, rebased.FirstData = st.prints.data(), st.prints.firstData()
	}
	if slices.ContainsFunc(Check(rebased, s), verdict.Effect.Wrong) {
		return c
	}
	return rebased
}

// Confirm returns what two samples agree on: the claims of the first that hold in the second. Whole is true if all of them did.
func Confirm(c Claims, second Sample) (confirmed Claims, whole bool) {
	c = c.sharedWith(second)
	r := runFor(c, second)
	sameData := c.Data == r.step.prints.data()
	c = c.filter(func(v Value) bool { return sameData || !v.SameData }, func(p PageClaim) bool { return sameData || !p.SameData })
	size := c.size()
	c.Page = slices.DeleteFunc(c.Page, func(p PageClaim) bool {
		return p.unsure && p.After == 0 && !r.repeats(p)
	})
	for i, p := range c.Page {
		if len(p.Dates) > 0 && p.After == 0 {
			c.Page[i] = r.page.lines.withDatesOf(p)
		}
	}
	c = r.keepWhatHolds(c)
	whole = c.size() == size
	for _, m := range r.matchWrites(c) {
		if m.line.Verdict == verdict.New {
			w := r.writeOf(m.sent)
			c.Writes = append(c.Writes, Write{Method: w.Method, Origin: w.Origin, Path: w.Path, Operation: w.Operation, Outcome: w.Outcome, Optional: true})
		}
		if m.line.Verdict == verdict.Missing {
			c.Writes[m.write].Optional, whole = true, false
		}
	}
	for _, w := range c.Writes {
		for i := range w.Values {
			w.Values[i].unsure = false
		}
	}
	for i := range c.Page {
		c.Page[i].unsure = false
	}
	return c, whole
}

// repeats reports whether what a claim lets differ was the same as in the first sample. If not, the app picks it anew each time.
func (r *run) repeats(p PageClaim) bool {
	switch {
	case p.Number != "" && p.Goes != "":
		return r.page.changesBy(p)
	case p.Line != "":
		_, found := r.page.lines.findLine(p.Line)
		return found
	case p.No == noEmptiedList:
		return r.page.rowsOfList(p) == int(p.change)
	case p.follower != "":
		return r.step.retimesAlike(p)
	case len(p.InsteadOf) > 0:
		return anyHas(linesIn(r.step.End, p.In), p.Says[0])
	}
	return true
}

// changesBy reports whether a number changed just as much as in the first sample. One that is random may well go the same way twice.
func (d *pageDiff) changesBy(p PageClaim) bool {
	return slices.ContainsFunc(d.numbers.numberChanges(), func(n numberChange) bool { return n.label == labelOf(p.Number) && math.Abs(n.by-p.change) < tolerance })
}

func (c Claims) size() int {
	size := len(c.Page)
	for _, w := range c.Writes {
		size += len(w.Values) + len(w.Fields)
	}
	return size
}

// Revise takes into the claims the writes that are new, have moved, or have lost or renamed a field. All else stays as it was.
func Revise(c Claims, s Sample) Claims {
	r := runFor(c, s)
	c = c.Sure()
	matches := r.matchWrites(c)
	for _, m := range matches {
		if !m.line.Changed() {
			continue
		}
		now := r.writeOf(m.sent)
		now.Values = slices.DeleteFunc(now.Values, func(v Value) bool { return v.unsure || v.SameData })
		if m.write < 0 {
			now.Optional = r.dependsOnTiming(m.sent, r.sent)
			c.Writes = append(c.Writes, now)
			continue
		}
		old := c.Writes[m.write]
		now.Repeats, now.Values = old.Repeats, nil
		for _, v := range old.Values {
			v.Unquoted = v.Unquoted && !slices.Contains(m.found.quoted, v.Field)
			if renamed := m.found.renamed[v.Field]; renamed != "" {
				v.Field, v.Unquoted = renamed, false
			} else if slices.Contains(m.found.lost, v.Field) {
				continue
			}
			now.Values = append(now.Values, v)
		}
		c.Writes[m.write] = now
	}
	return c
}

// Pressed reports whether a step pressed something in a row that has all of these lines, and whether it pressed in any row at all.
func Pressed(s Sample, lines []string) (inThatRow, inAnyRow bool) {
	for _, own := range newStep(s).rows {
		if own.old || own.control != "" {
			continue
		}
		inAnyRow = true
		inThatRow = inThatRow || !slices.ContainsFunc(lines, func(line string) bool { return !own.hasLine(line) })
	}
	return inThatRow, inAnyRow
}
