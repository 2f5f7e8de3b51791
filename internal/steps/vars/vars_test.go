package vars

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
)

func TestExpand(t *testing.T) {
	t.Setenv("REGION", "eu")
	secrets := new(secret.Set)
	if err := secrets.Add(secret.Secret{Name: "KEY", Value: "JBSWY3DPEHPK3PXP"}); err != nil {
		t.Fatal(err)
	}
	scope := NewScope(time.Date(2027, 1, 31, 23, 30, 0, 0, time.UTC), secrets)
	for template, want := range map[string]string{
		"${today} ${now+45min}":             "2027-01-31 2027-02-01T00:15",
		"${today+1m} ${today-1y+1w:D/M/YY}": "2027-02-28 7/2/26",
		"${today:dddd, MMMM D [at] h A}":    "Sunday, January 31 at 11 PM",
		"${env:REGION} ${env:UNSET:-us}":    "eu us",
		"${KEY} $${KEY2} $5 {x}":            "${KEY} ${KEY2} $5 {x}",
	} {
		if got, err := scope.Expand(template); got != want {
			t.Errorf("%s: got %q, %v", template, got, err)
		}
	}
	if code, err := scope.Expand("${totp:KEY}"); len(code) != 6 {
		t.Errorf("got the code %q, %v", code, err)
	}
}

func TestTOTPGivesTheCodesOfRFC6238(t *testing.T) {
	const key = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for given, want := range map[string]string{key: "081804", "gezd gnbv " + key[8:]: "081804", "otpauth://totp/x?digits=8&secret=" + key: "07081804", "not base 32!": ""} {
		if got, err := TOTP(given, time.Unix(1111111109, 0)); got != want {
			t.Errorf("%s: got %q, %v", given, got, err)
		}
	}
}

func TestOnlyWholeValuesAreNamed(t *testing.T) {
	namer := Namer{Values: map[string]string{"n": "2", "item": "mug", "long": "blue mug", unique: "bcdf"}}
	if got, want := namer.Name("2 of 25 blue mug, smug mug xbcdf"), "${n} of 25 ${long}, smug ${item} x${unique}"; got != want {
		t.Errorf("got %s", got)
	}
}

func roundTrip(text, value string) (string, error) {
	return placeholder.Expand(Namer{Values: map[string]string{"v": value}}.Name(text), func(string) (string, error) { return value, nil })
}

func TestNamingLosesNothing(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"$", "{", "}", "a", "é", " ", "${"}))
	rapid.Check(t, func(t *rapid.T) {
		text, value := strings.Join(pieces.Draw(t, "text"), ""), strings.Join(pieces.Draw(t, "value"), "")
		if got, err := roundTrip(text, value); got != text {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("${today+1d:DD} $${a} ${env:A:-b} costs $5", "5")
	f.Fuzz(func(t *testing.T, text, value string) {
		_, _ = NewScope(time.Now(), new(secret.Set)).Expand(text)
		if got, err := roundTrip(text, value); got != text {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
