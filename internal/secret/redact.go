package secret

// Redact makes a text safe to show or keep. Every known value becomes ${NAME}, whether it is plain or URL-, JSON-,
// HTML- or base64-encoded, whole or cut off. Passwords and tokens that nobody declared are hidden by their fields.
//
// What it hides depends on what the page has done so far. For text that is compared or acted on, use [Set.Exact].
func (s *Set) Redact(text string) string {
	clean, _ := s.scan(scan{text: text})
	return hideFields(clean)
}

// RedactError returns an error with a redacted message that still matches what err matches.
func (s *Set) RedactError(err error) error {
	if err == nil {
		return nil
	}
	if clean := s.Redact(err.Error()); clean != err.Error() {
		return WithMessage(err, clean)
	}
	return err
}

// WithMessage returns an error that matches what err matches, and says only the message.
func WithMessage(err error, message string) error { return redactedError{message, err} }

type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }
func (e redactedError) Unwrap() error { return e.cause }

// Exact redacts the values that a set knows, and guesses at nothing. It is for what must keep its meaning: a recording,
// a request that a replay compares, or the sign-in link that a tool hands to a model.
type Exact struct{ set *Set }

// Exact returns the set's exact redactor.
func (s *Set) Exact() Exact { return Exact{s} }

// Redact turns every whole value into ${NAME}, in any encoding, and so too the start of a secret that ends the text.
func (e Exact) Redact(text string) string {
	clean, _ := e.set.scan(scan{text: text, exact: true})
	return clean
}

// RedactPrefix redacts text of which more is to come. It holds back, as it was given,
// the tail that may yet turn out to be the start of a value.
func (e Exact) RedactPrefix(text string) (safe, held string) {
	return e.set.scan(scan{text: text, exact: true, more: true})
}

func (s *Set) scan(pass scan) (clean, held string) {
	if s == nil {
		return pass.text, ""
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.index == nil {
		return pass.text, ""
	}
	pass.index = s.index
	return pass.replace()
}
