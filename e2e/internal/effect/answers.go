package effect

// What the answer to a write gives back. That is the server's word for what it has stored.
// An answer may change its shape: only a member that is still there is held to anything.

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// maxPinned bounds the members of one answer that are held to their recorded values.
	maxPinned = 8
	// maxSettingWords is the most words of a state or a name. More are a message.
	maxSettingWords = 3
)

var (
	messageWords = strings.Fields("message msg text label caption description display")
	// doneWords name a member that says whether or to how many records something was done.
	doneWords = strings.Fields("deleted removed inserted modified changes sent queued delivered")
	stateName = regexp.MustCompile(`^(?i:status|state|outcome|result)$`)
	isLink    = regexp.MustCompile(`^(https?:/)?/\S+$`)
	allIsWell = regexp.MustCompile(`^(?i:ok|success(ful)?|succeeded|done|created|saved|updated)$`)
)

// answerFields lists the values of an answer by their paths. Of lists it takes only those with one item or none.
func answerFields(s traffic.Call) map[string]string {
	fields := map[string]string{}
	if !s.Answer.Exists() || s.IsStorage() {
		return fields
	}
	var visit func(n *traffic.Node)
	visit = func(n *traffic.Node) {
		switch {
		case n.IsLeaf() || n.Shape == traffic.List && len(n.Children) == 0:
			fields[pathOf(n)] = n.Value
		case !holdsItems(n) || len(n.Children) == 1 && (n.Parent == nil || n.Key == "returning" || n.Key == "data"):
			for _, child := range n.Children {
				visit(child)
			}
		}
	}
	visit(s.Loaded()[0])
	return fields
}

// isReturned allows for a server that tidies a value, or adds a time to a date.
func isReturned(sent, answered string) bool {
	holds := func(match Match) bool { return Value{Value: sent, Match: match}.heldBy(answered) }
	return slices.ContainsFunc([]Match{Exactly, Loosely, InCents, AsTime}, holds) ||
		timeLike.MatchString(sent) && strings.HasPrefix(answered, strings.TrimSuffix(sent, "Z"))
}

// responses finds a write's values in its own answer, and in what the page reads after it.
type responses struct{ step *step }

// returnedOf claims the typed fields, constants and ids that the answer repeats, those that the server has set, and the members that say that the write was done.
func (rs responses) returnedOf(s *sent, values []Value) (returned []Value) {
	if s.Outcome != traffic.Accepted || s.Kind == traffic.Read {
		return nil
	}
	answer := answerFields(s.Call)
	paths := slices.Sorted(maps.Keys(answer))
	for _, v := range slices.Concat(values, textsSentBack(s, values)) {
		own := s.named(v.Field)
		if !slices.Contains([]Kind{Typed, Constant, Entered, RowID}, v.Is) || len(own) != 1 || own[0].inPath() && v.Is != RowID || v.unsure {
			continue
		}
		repeats := func(path string) bool {
			// A number may be the id of another record by chance.
			isRecord := v.Is == RowID && sameName(path, "id") && !allDigits.MatchString(own[0].value)
			return (sameName(path, v.Field) || isRecord) && isReturned(own[0].value, answer[path])
		}
		if i := slices.IndexFunc(paths, repeats); i >= 0 {
			returned = append(returned, Value{Field: v.Field, Is: Returned, From: []string{paths[i]}})
			paths = slices.Delete(paths, i, i+1)
		}
	}
	hasID, hasType, pinned := len(returned) > 0, false, 0
	for _, path := range paths {
		v, value := Value{Is: Returned, From: []string{path}}, answer[path]
		saysDone := weak(value) && (hasWord(path, doneWords) || path == "count" && len(answer) == 1)
		switch {
		case pinned < maxPinned && !saysDone && rs.isSetting(path, answer, returned):
			v.Value, v.SameData, v.unsure = value, true, true
			pinned++
		case value == "" || isNo.MatchString(value):
			continue
		case lastPart(path) == "__typename" && !hasType: // which member of a GraphQL union it is
			v.Value, hasType = value, true
		case sameName(path, "id") && !hasID:
			hasID = true
		case pinned < maxPinned && isLink.MatchString(value): // to what the write has made, such as a label to print
			v.SameData, v.unsure = true, true
			pinned++
		case !saysDone:
			continue
		}
		returned = append(returned, v)
	}
	return returned
}

// replyOf claims that the server speaks after a socket's message. A frame that does not name the message may have come by chance.
func replyOf(s *sent) []Value {
	if !s.Replied || s.Outcome != traffic.Accepted {
		return nil
	}
	return []Value{{Is: Replied, unsure: !s.Answer.Exists()}}
}

// textsSentBack lists, as if they had been entered, the texts that a write sends back as it loaded them. The server may yet cut or drop one.
func textsSentBack(s *sent, values []Value) (texts []Value) {
	if !slices.ContainsFunc(values, func(v Value) bool { return v.Is == AsLoaded }) {
		return nil
	}
	for _, f := range s.fields {
		isClaimed := slices.ContainsFunc(values, func(v Value) bool { return v.Field == f.claimed() })
		if len(texts) < maxPinned && !isClaimed && len(strings.Fields(f.value)) > maxSettingWords {
			texts = append(texts, Value{Field: f.claimed(), Is: Entered})
		}
	}
	return texts
}

// isSetting reports whether a member of an answer is a state, or else a choice or a name that the server has put in a record.
func (rs responses) isSetting(path string, answer map[string]string, returned []Value) bool {
	value, name := answer[path], lastPart(path)
	if value == "" || hasDigit(value) || len(strings.Fields(value)) > maxSettingWords || rs.step.withoutChanging(value) != value || namesTime(value) {
		return false
	}
	if stateName.MatchString(name) || path == "type" {
		return !truth.MatchString(value) && (enumLike.MatchString(value) || name != "result")
	}
	record := strings.TrimSuffix(path, name)
	// The author of a comment may come without an id of its own.
	outer := strings.TrimSuffix(record, lastPart(strings.TrimSuffix(record, "."))+".")
	hasID := answer[record+"id"] != "" || answer[outer+"id"] != "" && hasWord(name, nameWords)
	hasInput := slices.ContainsFunc(returned, func(v Value) bool { return v.Field != "" && v.From[0] == record+lastPart(v.From[0]) })
	isChance := namesID(name) || volatile(name, value) || hasWord(name, chanceWords) || hasWord(name, messageWords) || name == "__typename"
	return (hasID || hasInput) && !isChance
}

// namesTime reports whether a word is a month or a day, which the calendar changes.
func namesTime(word string) bool {
	_, err := time.Parse("January", word)
	return err == nil || relativeTime.MatchString(strings.ToLower(word))
}

// notReturned says what an answer holds in place of what is claimed, or returns "".
func (rs responses) notReturned(v Value, s *sent) string {
	if len(v.From) == 0 {
		return ""
	}
	if len(v.From) > 1 {
		return rs.notReadBack(v, s)
	}
	if strings.HasSuffix(v.From[0], "[]") && v.Field != "" {
		return rs.notListed(v, s)
	}
	answer, path, own := answerFields(s.Call), v.From[0], s.named(v.Field)
	for outer, value := range answer {
		if value == "" && (strings.HasPrefix(path, outer+".") || strings.HasPrefix(path, outer+"[]")) {
			return "the answer has nothing in " + cmp.Or(outer, "it")
		}
	}
	answered, has := answer[path]
	switch {
	case !has:
	case v.Field != "" && len(own) == 1 && !isReturned(own[0].value, answered):
		return fmt.Sprintf("%s is %s, and the answer has %s", v.name(), rs.step.quote(own[0].value), rs.step.quote(answered))
	case v.Value != "" && !strings.EqualFold(v.Value, answered) && !allIsWell.MatchString(answered):
		return fmt.Sprintf("the answer has %s for %s, not %s", rs.step.quote(answered), path, rs.step.quote(v.Value))
	case v.Field+v.Value == "" && (answered == "" || isNo.MatchString(answered)):
		return fmt.Sprintf("the answer has %s for %s", rs.step.quote(answered), path)
	}
	return ""
}

var jobFailed = regexp.MustCompile(`^(?i:fail(ed|ure)?|error(ed)?|aborted|rejected|timed[_ -]?out)$`)

// unwrapped returns the record in an answer such as {"result": {…}}, or else the answer.
func unwrapped(answer gjson.Result) gjson.Result {
	for _, key := range []string{"data", "result", "job"} {
		if inner := answer.Get(key); inner.Get("id").Exists() {
			return inner
		}
	}
	return answer
}

// withJobsEnd returns a write as refused if it was answered with a job's id, and the page then read that the job has failed.
func withJobsEnd(write traffic.Call, calls []traffic.Call) traffic.Call {
	id := ""
	for key, member := range unwrapped(write.Answer).Map() {
		if sameName(key, "id") || sameName(key, "jobId") || sameName(key, "taskId") {
			id = max(id, member.String())
		}
	}
	for _, c := range slices.Backward(calls) {
		if id == "" || write.Outcome != traffic.Accepted || !c.Started.After(write.Started) {
			break
		}
		job := unwrapped(c.Answer)
		state := cmp.Or(job.Get("state").Str, job.Get("status").Str)
		if c.Method == http.MethodGet && state != "" && hasToken(c.Path, id) {
			if jobFailed.MatchString(state) {
				write.Outcome, write.Complaint = traffic.Refused, c.Route()+" then said "+state
			}
			break
		}
	}
	return write
}
