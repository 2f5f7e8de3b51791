package secret

import (
	"regexp"
	"strings"
	"unicode"
)

// minTokenLength is the length from which a value can be told from a word, a coupon or a small id by its looks.
const minTokenLength = 16

var (
	// secretName matches the words of a name. The last decides: password_hint and token_type hold no secret.
	secretName = regexp.MustCompile(`(?:` +
		`password|passwd|passphrase|passcode|secret|token|sessid|samlresponse|` +
		`\b(?:pass|pwd|pw|pin|otp|totp|cvv|cvc|jwt|sid|csrf|xsrf|auth|authorization|credential|signature|sig|assertion|verifier)|` +
		`\b(?:api|access|secret|private|auth|app|client|session|subscription|license|licence) ?key|\bsession ?id|` +
		`\b(?:auth|authorization|oauth|access|device|verification|security|recovery|backup|reset|login|otp|totp|mfa|oob) ?code` +
		`)(?: (?:confirm|confirmation|again|repeat|new|old|current|value|hash|\d+))*$`)
	// pagingToken only says where a list goes on.
	pagingToken = regexp.MustCompile(`\b(?:page|next|continuation|sync) ?token$`)
	escaped     = regexp.MustCompile(`(?:%|u00)[0-9A-Fa-f]{2}`)
	// wordy matches words joined in any of the ways in which codes and coupons join them.
	wordy = regexp.MustCompile(`^(?:(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{1,15})*)?\d{0,4}(?:[_.:-]|$))+$`)
	// vowelless matches more consonants in a row than words have.
	vowelless = regexp.MustCompile(`(?i)[b-df-hj-np-tv-xz]{7}`)
	tokenLike = regexp.MustCompile(`^[\w.~+/=%:|!*$-]+$`)
)

// nameHints are a quick test before secretName: every name that it matches holds one.
var nameHints = strings.Fields("pass secret token ses saml pw pin otp cv jwt sid srf auth credential sig assertion verifier key code")

func mayNameSecret(name string) bool {
	name = strings.ToLower(name)
	for _, hint := range nameHints {
		if strings.Contains(name, hint) {
			return true
		}
	}
	return false
}

// wordsOf spells a name such as user[newPassword2] as "user new password 2".
func wordsOf(name string) string {
	var words strings.Builder
	last := ' '
	for _, r := range escaped.ReplaceAllString(name, " ") {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if unicode.IsUpper(r) && unicode.IsLower(last) || unicode.IsDigit(r) != unicode.IsDigit(last) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Join(strings.Fields(words.String()), " ")
}

// A class is what a field's name says of its value.
type class int

const (
	plainField class = iota
	secretField
	// A code or a key is a secret only by its looks or its company: most are an error's, a coupon's or a column's.
	codeField
	keyField
)

func classOf(name string) class {
	if !mayNameSecret(name) {
		return plainField
	}
	own := name[max(strings.LastIndex(name, "%26"), strings.LastIndex(name, "%3F"), 0):] // in a URL within a URL
	switch words := wordsOf(own); {
	case words == "code":
		return codeField
	case words == "key":
		return keyField
	case secretName.MatchString(words) && !pagingToken.MatchString(words):
		return secretField
	}
	return plainField
}

// isSecret decides for a field of a text.
func (f field) isSecret(text string) bool {
	switch f.class {
	case codeField:
		return looksGenerated(text[f.start:f.end]) || f.inOAuthExchange(text)
	case keyField:
		return f.inQuery && looksGenerated(text[f.start:f.end])
	default:
		return f.class == secretField
	}
}

// oauthReach is how far from a code the other fields of its exchange are looked for.
const oauthReach = 256

// inOAuthExchange reports whether a code is OAuth's, however short. A state of two letters is part of an address.
func (f field) inOAuthExchange(text string) bool {
	around := text[max(0, f.start-oauthReach):min(len(text), f.end+oauthReach)]
	if strings.Contains(around, "authorization_code") || strings.Contains(around, "code_verifier") {
		return true
	}
	_, state, _ := strings.Cut(around, "state=")
	state, _, _ = strings.Cut(state, "&")
	return f.inQuery && len(state) > len("CA")
}

func looksGenerated(value string) bool {
	if len(value) < minTokenLength || len(value) > maxLength || !tokenLike.MatchString(value) || ordinaryCookie.MatchString(value) {
		return false
	}
	return !wordy.MatchString(value) || vowelless.MatchString(value)
}
