package verdict

import "github.com/pillion-dev/pillion/internal/secret"

// Redacted returns the step as reports and clients may have it. Every result passes through here, so a new field cannot be
// forgotten. Only the names of files are left alone: pillion chose them, and a short secret must not break a link.
func (s Step) Redacted(secrets *secret.Set) Step {
	clean := secret.RedactValue(secrets, s)
	clean.Verb, clean.File, clean.Trace, clean.Details, clean.Pictures = s.Verb, s.File, s.Trace, s.Details, s.Pictures
	return clean
}
