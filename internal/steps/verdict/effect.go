package verdict

import (
	"cmp"
	"fmt"
	"strings"
)

// A Comparison says how what a step did compares with a claim of its recording.
type Comparison string

// The comparisons that pass.
const (
	Recorded Comparison = "recorded"
	Same     Comparison = "same"
	// Holds is Same for a claim about the page.
	Holds Comparison = "holds"
)

// The comparisons that make a step [Changed].
const (
	New       Comparison = "new"
	Moved     Comparison = "moved"
	LostField Comparison = "lost a field"
)

// The comparisons that fail.
const (
	Missing           Comparison = "missing"
	Doubled           Comparison = "doubled"
	Refused           Comparison = "refused"
	AnsweredOtherwise Comparison = "answered otherwise"
	LostValue         Comparison = "lost a value"
	OtherPage         Comparison = "another page"
	PageDiffers       Comparison = "does not hold"
)

// An Effect puts a claim of a recording beside what was seen. Either may be empty.
type Effect struct {
	Recorded string     `json:"recorded,omitempty"`
	Seen     string     `json:"seen,omitempty"`
	Verdict  Comparison `json:"verdict"`
	// Why says in a sentence what differs, where the verdict does not say it all.
	Why string `json:"why,omitempty"`
	// Lost names the fields that do not hold their values.
	Lost []string `json:"lost,omitempty"`
	// Open is true while what is yet to come could put it right.
	Open bool `json:"-"`
}

// Changed reports whether the effect is a difference that a person may accept.
func (e Effect) Changed() bool {
	return e.Verdict == New || e.Verdict == Moved || e.Verdict == LostField
}

// Wrong reports whether the effect fails its step for good.
func (e Effect) Wrong() bool {
	return e.Verdict != Recorded && e.Verdict != Same && e.Verdict != Holds && !e.Changed()
}

// Status is what a step with only this effect would have.
func (e Effect) Status() Status {
	switch {
	case e.Wrong():
		return Failed
	case e.Changed():
		return Changed
	}
	return Passed
}

var explanations = map[Comparison]string{
	Recorded:          "%s was recorded",
	Same:              "%s was sent as recorded",
	Holds:             "%s, as recorded",
	New:               "%s is a write that the recording does not have",
	Missing:           "%s was never sent",
	Doubled:           "%s was sent more often than recorded",
	Refused:           "the app refused %s",
	AnsweredOtherwise: "the app answered %s otherwise than recorded",
	LostValue:         "%s lost a value",
}

// Explain says in a sentence what became of a claim.
func (e Effect) Explain() string {
	route, _, _ := strings.Cut(cmp.Or(e.Recorded, e.Seen), " →")
	return cmp.Or(e.Why, fmt.Sprintf(cmp.Or(explanations[e.Verdict], "%s differs"), route))
}
