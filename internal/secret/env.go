package secret

import (
	"os"
	"regexp"
	"strings"
)

var credentialVariable = regexp.MustCompile(`(?i)key|token|secret|passw|credential|auth|dsn|database_url`)

// IsCredentialVariable reports whether an environment variable is named like a credential.
// Others are not hidden: one that holds the app's URL would blank out every trace.
func IsCredentialVariable(name string) bool {
	return credentialVariable.MatchString(name) || name != "PWD" && classOf(name) == secretField // PWD is the shell's folder
}

// HideEnvironment hides the credentials in this process's environment.
func (s *Set) HideEnvironment() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); IsCredentialVariable(name) {
			s.Hide(name, value)
		}
	}
}
