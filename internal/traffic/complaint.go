package traffic

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// maxWrappers is how far inside an answer an error is looked for, as in data.addItem.userErrors.
const maxWrappers = 3

var (
	// errorKey holds an error if it holds anything.
	errorKey = regexp.MustCompile(`^(?i:(user|field|form|validation|server)?_?errors?(_?(message|msg|code))?|err|err_?(code|msg|no)|exception|fault)$`)
	// failureKey does too, unless it is a field of a record, such as a job's count of failures.
	failureKey = regexp.MustCompile(`^(?i:fail(ed|ures?)|rejected|conflicts?|violations)$`)
	// successKey is an error if it is false, and doneKey if it is false or zero and no field of a record.
	successKey = regexp.MustCompile(`^(?i:ok|(is_?)?success(ful)?|succeeded)$`)
	doneKey    = regexp.MustCompile(`^(?i:result|status|saved|stored|accepted|acknowledged|applied|created|updated|affected(_?rows)?|rows_?affected|matched_?count)$`)
	// stateKey is an error if it holds a failureWord, or the number of an HTTP error.
	stateKey    = regexp.MustCompile(`^(?i:status(_?code)?|code|result|type|event|outcome|state)$`)
	failureWord = regexp.MustCompile(`^(?i:(\w+[_.:-])?(error|err|fail|failed|failure|rejected|denied|refused|nack)|ko|nok|invalid|forbidden|unauthorized|conflict)$`)
	wrapperKey  = regexp.MustCompile(`^(?i:data|results?|json|payload|responses?|body|props|meta)$`)
	failureText = regexp.MustCompile(`^\s*(?i:error|err|fail|failed|failure)\b|<(\w+:)?(Fault|Error)[ >]|` +
		`(?i:<(\w+:)?(ok|(is)?success(ful)?)>false<|<(\w+:)?(status|result)>(error|failed|failure)<)`)
)

// complaintIn returns the error that an answer holds, in any of the ways in which APIs say so.
func complaintIn(answer gjson.Result) string {
	if answer.Raw == "-1" { // as WordPress refuses
		return answer.Raw
	}
	if answer.Type == gjson.String && failureText.MatchString(answer.Str) {
		return strings.TrimSpace(answer.Str)
	}
	return complaintAt(answer, 0)
}

func complaintAt(value gjson.Result, depth int) (complaint string) {
	if !isContainer(value) || depth > maxWrappers {
		return ""
	}
	if typeName := value.Get("__typename").Str; strings.HasSuffix(typeName, "Error") || failureWord.MatchString(typeName) {
		return cmp.Or(value.Get("message").Str, typeName)
	}
	// A record's own state may be "failed", and the records of a list may have errors of their own.
	isRecord := value.IsObject() && (value.Get("id").Exists() || value.Get("_id").Exists()) && !explains(value)
	value.ForEach(func(key, member gjson.Result) bool {
		switch {
		case value.IsArray() || wrapperKey.MatchString(key.Str) && isContainer(member):
			complaint = complaintAt(member, depth+1)
		case errorKey.MatchString(key.Str) && holdsAnything(member), depth == 0 && failureKey.MatchString(key.Str) && explains(member.Get("0")):
			complaint = messageOf(member)
		case successKey.MatchString(key.Str) && isNo(member), !isRecord && saysFailed(key.Str, member):
			complaint = cmp.Or(value.Get("message").Str, value.Get("msg").Str, messageOf(value.Get("error")), key.Str+": "+member.String())
		}
		return complaint == ""
	})
	return complaint
}

// explains reports whether an object gives a message or a reason, as a refusal does.
func explains(object gjson.Result) bool {
	return object.Get("message").Str != "" || object.Get("reason").Str != ""
}

func saysFailed(key string, value gjson.Result) bool {
	isHTTPError := value.Type == gjson.Number && value.Int() >= http.StatusBadRequest && value.Int() < 600
	isCount := !stateKey.MatchString(key) // a status of 0 mostly means that all is well
	return failureKey.MatchString(key) && holdsAnything(value) ||
		doneKey.MatchString(key) && (value.Type == gjson.False || isCount && isNo(value)) ||
		stateKey.MatchString(key) && (isHTTPError || failureWord.MatchString(value.Str))
}

func isNo(value gjson.Result) bool { return value.Type == gjson.False || value.Raw == "0" }

func holdsAnything(value gjson.Result) (holds bool) {
	if !isContainer(value) {
		// React writes undefined as "$undefined".
		return value.Type == gjson.True || value.Num != 0 || value.Str != "" && value.Str != "0" && value.Str != "$undefined"
	}
	value.ForEach(func(_, member gjson.Result) bool {
		holds = value.IsArray() || holdsAnything(member)
		return !holds
	})
	return holds
}

// messageOf returns the words of an error, or else the error as it is.
func messageOf(failure gjson.Result) string {
	return cmp.Or(failure.Get("0.message").Str, failure.Get("message").Str, failure.Get("json.message").Str, failure.String())
}
