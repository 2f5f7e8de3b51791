package vars

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// maxDigits is all that the 31 bits of a code can fill.
const maxDigits = 9

// keySeparators are what sites put into a key to make it readable.
var keySeparators = strings.NewReplacer(" ", "", "-", "", "=", "")

// TOTP returns the one-time code of RFC 6238 for a base32 key or an otpauth:// address.
func TOTP(key string, at time.Time) (string, error) {
	options := totp.ValidateOpts{Digits: otp.DigitsSix}
	if address, err := otp.NewKeyFromURL(key); err == nil && strings.HasPrefix(address.URL(), "otpauth:") {
		key = address.Secret()
		options = totp.ValidateOpts{Period: uint(address.Period()), Digits: min(max(address.Digits(), otp.DigitsSix), maxDigits), Algorithm: address.Algorithm()}
	}
	key = keySeparators.Replace(key)
	code, err := totp.GenerateCodeCustom(key, at, options)
	if err != nil || key == "" {
		return "", errors.New("the secret is neither a base32 key nor an otpauth:// address")
	}
	return code, nil
}
