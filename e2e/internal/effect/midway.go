package effect

// The page that a write leads to, in a step that then goes on and leaves it.

import (
	"slices"

	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxMidway bounds the writes of one step after which the page is looked at.
const maxMidway = 4

// until returns the part of a sample that lies before one of its actions.
func (s Sample) until(moment int) Sample {
	next := s.Moments[moment]
	s.Moments, s.End, s.Sooner = s.Moments[:moment], next.Page, next.Page
	s.Calls = slices.DeleteFunc(slices.Clone(s.Calls), func(c traffic.Call) bool { return !c.Started.Before(next.Time) })
	return s
}

// midway returns the step as it was after one of its writing actions, counted from 1, or nil if no action followed that.
func (r *run) midway(write int) *run {
	if part, known := r.parts[write]; known {
		return part
	}
	r.parts[write] = nil
	moments := r.step.writingMoments()
	if write < 1 || write > len(moments) {
		return nil
	}
	// A socket's answer may come at any time, so the page need not have had it when the next action began.
	moment := moments[write-1]
	bySocket := func(s *sent) bool { return s.Method == traffic.MethodSend && r.step.momentOf(s) == moment }
	if next := moment + 1; next < len(r.step.Moments) && r.step.Moments[next].Page.URL != "" && !slices.ContainsFunc(r.sent, bySocket) {
		r.parts[write] = newRun(r.step.until(next))
	}
	return r.parts[write]
}

// recordMidway claims the typed texts and the amounts that the page shows on the way, unless the last page has the same claim.
// A new row is claimed on the page that it comes to, whatever a later one shows.
func (r *run) recordMidway(c Claims) (claims []PageClaim) {
	for write := 1; write <= maxMidway; write++ {
		part := r.midway(write)
		if part == nil {
			continue
		}
		for _, p := range part.page.recordPage(c) {
			isTyped := p.Shows != "" && p.Notice+p.Under == "" && slices.Contains(part.step.typedTexts(), p.Shows)
			isAmount := p.Is == product || p.isSum() || p.Goes != "" && p.By != "" && !p.unsure
			isSame := func(other PageClaim) bool {
				isHere := other.After > 0 || p.NewRow == other.NewRow || samePage(part.step.End, r.step.End)
				return isHere && other.Shows == p.Shows && labelOf(other.Number) == labelOf(p.Number)
			}
			if (isTyped || isAmount) && !p.SameData && !slices.ContainsFunc(slices.Concat(c.Page, claims), isSame) {
				p.After, p.unsure = write, true
				claims = append(claims, p)
			}
		}
	}
	return claims
}

// checkPage holds a claim to the page that it is about. One about a page on the way holds if the step no longer passes it.
func (r *run) checkPage(p PageClaim, c Claims) string {
	if p.After == 0 {
		return r.page.checkPage(p, c)
	}
	if part := r.midway(p.After); part != nil {
		return part.page.checkPage(p, c)
	}
	return ""
}
