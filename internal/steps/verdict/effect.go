package verdict

import (
	"cmp"
	"fmt"
	"strings"
)

// A Comparison says how a write compares with its recording.
type Comparison string

// The comparisons. All but the first three are wrong effects.
const (
	Recorded          Comparison = "recorded"
	Same              Comparison = "same"
	New               Comparison = "new"
	Missing           Comparison = "missing"
	Doubled           Comparison = "doubled"
	Refused           Comparison = "refused"
	AnsweredOtherwise Comparison = "answered otherwise"
	LostValue         Comparison = "lost a value"
)

// An Effect puts a recorded write beside the one that was seen. Either may be empty.
type Effect struct {
	Recorded string     `json:"recorded,omitempty"`
	Seen     string     `json:"seen,omitempty"`
	Verdict  Comparison `json:"verdict"`
	// Lost names the fields that do not hold their values.
	Lost []string `json:"lost,omitempty"`
	// Open is true while a request that is yet to come could put it right.
	Open bool `json:"-"`
}

// Wrong reports whether the effect fails its step.
func (e Effect) Wrong() bool { return e.Verdict != Same && e.Verdict != New && e.Verdict != Recorded }

var explanations = map[Comparison]string{
	Recorded:          "%s was recorded",
	Same:              "%s was sent as recorded",
	New:               "%s is a write that the recording does not have",
	Missing:           "%s was never sent",
	Doubled:           "%s was sent more often than recorded",
	Refused:           "the app refused %s",
	AnsweredOtherwise: "the app answered %s otherwise than recorded",
}

// Explain says in a sentence what is wrong with a write.
func (e Effect) Explain() string {
	route, _, _ := strings.Cut(cmp.Or(e.Recorded, e.Seen), " →")
	if e.Verdict == LostValue {
		return fmt.Sprintf("%s lost a value that was typed or chosen: %s", route, strings.Join(e.Lost, ", "))
	}
	return fmt.Sprintf(explanations[e.Verdict], route)
}
