package secret_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/internal/secret"
)

const key = "Zq7Lm2Vx9Rb4Kd8Ts3Wn6Hc5"

var alphabet = []rune(`abcdefghijkLMNOPQRSTUVW0123456789 %&"\/<é`)

var encodings = []func(string) string{
	func(s string) string { return s },
	url.QueryEscape, url.PathEscape, html.EscapeString, jsonText,
	func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	func(s string) string { return jsonText(jsonText(s)) },
}

// Sixteen characters are the longest piece that may be taken for ordinary text.
func TestNoSecretSurvivesAnyCutOrEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SliceOfN(rapid.SampledFrom(alphabet), 16, 60).Draw(t, "value")
		set := setOf(t, string(value))
		encode := rapid.SampledFrom(encodings).Draw(t, "encoding")
		text := "(" + encode(string(value)) + ")"
		cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
		for _, part := range []string{text, text[:cut], text[cut:], text[:cut] + "…"} {
			got := set.Redact(part)
			for at := 0; at+16 <= len(value); at++ {
				if piece := string(value[at : at+16]); strings.Contains(got, encode(piece)) {
					t.Fatalf("%q became %q, which holds %q", part, got, piece)
				}
			}
		}
	})
}

// Of base64, 24 characters hold about as much.
func TestNoSecretSurvivesAnyCutOfItsBase64(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := string(rapid.SliceOfN(rapid.SampledFrom(alphabet), 30, 200).Draw(t, "value"))
		set := setOf(t, value)
		encoding := rapid.SampledFrom([]*base64.Encoding{base64.StdEncoding, base64.URLEncoding}).Draw(t, "encoding")
		user := rapid.SampledFrom([]string{"", "a:", "abc:"}).Draw(t, "user")
		text := encoding.EncodeToString([]byte(user + value))
		cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
		got := set.Redact(text[:cut] + "\n" + text[cut:])
		for at := encoding.EncodedLen(len(user)); at+24 <= len(text); at++ {
			if strings.Contains(got, text[at:at+24]) {
				t.Fatalf("cut at %d, %q became %q", cut, text, got)
			}
		}
	})
}

func TestAStreamIsRedactedWhereverItsChunksEnd(t *testing.T) {
	const chunk, record = 1 << 20, `one, two%[1]s{"token":"abcdef"}%[1]s`
	set := setOf(t, "one, two")
	for _, separator := range []string{"\n", ","} {
		secrets := fmt.Sprintf(record, separator)
		for before := 1; before < len(secrets); before += 3 {
			filler := strings.Repeat(".", chunk-before)
			var got strings.Builder
			err := set.RedactStream(&got, strings.NewReader(filler+secrets))
			if end := strings.TrimPrefix(got.String(), filler); err != nil || end != set.Redact(secrets) {
				t.Errorf("with %d bytes in the first chunk: %.80q, %v", before, end, err)
			}
		}
	}
}

func TestPiecesOfASecret(t *testing.T) {
	for _, c := range []struct{ value, text, shown, exact string }{
		{key, "key " + key[:8], "key ${PW}…", "key ${PW}"},
		{key, `"` + key[:10] + `…"`, `"${PW}…"`, ""},
		{key, key[5:] + ".", "…${PW}.", ""},
		{key, strings.ToUpper(key), "${PW}", ""},
		{key, key[:7], "", ""},
		{"password123", "Enter your password", "", ""},
		{"password123", "got password12", "got ${PW}…", "got ${PW}"},
		{"http://localhost:3000/hook/" + key, "http://localhost:3000/cart", "", ""},
	} {
		set := setOf(t, c.value)
		for got, want := range map[*string]string{new(set.Redact(c.text)): c.shown, new(set.Exact().Redact(c.text)): c.exact} {
			if want == "" {
				want = c.text
			}
			if *got != want {
				t.Errorf("with %s, %q became %q, not %q", c.value, c.text, *got, want)
			}
		}
	}
}

// In these texts, what must be hidden stands between « and ».
var fieldCases = []string{
	`/cb?page=2&access_token=«abc»#id_token=«x.y»&token_type=bearer`,
	`user%5Bemail%5D=ada&user%5Bpassword%5D=«a%26b+c»&user[password_confirmation]=«x»&csrfmiddlewaretoken=«1»`,
	`/login?next=%2Fcb%3Ftoken%3D«abc»%26page%3D2&x=1`,
	`{"newPassword2":"«a \"b\" \\»","apiKey": "«k»", "pin":«1234»,"password_hint":"cat","token":null,"secret":false}`,
	`{"body":"{\"client_secret\":\"«a\\\"b»\",\"name\":\"ada\"}"}`,
	`{"query":"mutation { login(user: \"ada\", password: \"«pw»\") { id } }"}`,
	`{user: ada, refreshToken: «abc»}`,
	`{"X-API-Key":"«cut off»`,
	`{"name":"password","value":"«x»"},{"name":"city","value":"Oslo"}`,
	`https://ada:«p@ss»@shop.example/a:b@c and postgres://db:«pw»@host`,
	`Authorization: Bearer «` + key + `» sent`,
	`/verify/«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln»/next`,
	"Content-Disposition: form-data; name=\"pass\"\r\n\r\n«x y»\r\n--b",
	`<user>ada</user><Password>«x»</Password><input name="_csrf" type="hidden" value="«t»"><input name="q" value="mug">`,
	`/back?code=«` + key + `»`, `/back?code=«a1»&state=xyz`, `grant_type=authorization_code&code=«a1»`, `/maps?key=«` + key + `»`,
	`/file?X-Amz-Signature=«abc»&X-Amz-Expires=60`,

	`{"error":{"code":"card_declined_insufficient_funds"},"code":"InvalidParameterValue","state":"failed"}`,
	`/cart?code=SUMMER2026&coupon_code=BLACK-FRIDAY-2026-VIP&state=CA&zip_code=94110&key=price&pageToken=` + key,
	`{"errors":{"password":["is too short"]},"tokens":5,"author":"Ada","shipping":"fast","design":"x"}`,
	`Wrong password: try again. Unexpected token: ")". The bearer of this letter`,
	`password=${PW}&token=`, `http://localhost:3000/@ada`,
}

func TestUndeclaredSecretsAreHiddenByTheirFields(t *testing.T) {
	set := setOf(t, "declared-value")
	for _, marked := range fieldCases {
		var want strings.Builder
		for part := range strings.SplitSeq(marked, "»") {
			before, _, hidden := strings.Cut(part, "«")
			want.WriteString(before)
			if hidden {
				want.WriteString("${HIDDEN}")
			}
		}
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		got := set.Redact(text)
		if got != want.String() || set.Redact(got) != got {
			t.Errorf("got  %s\nthen %s\nwant %s", got, set.Redact(got), &want)
		}
		if exact := set.Exact().Redact(text); exact != text {
			t.Errorf("what is compared became %s", exact)
		}
	}
}

func TestTheEndOfALongSecretIsHiddenInAnyScript(t *testing.T) {
	var letters []rune
	for i := range 300 {
		letters = append(letters, '一'+rune(i))
	}
	set := setOf(t, string(letters))
	for _, from := range []int{1, 100, 290} {
		tail := string(letters[from:])
		for _, text := range []string{tail, url.QueryEscape(tail)} {
			if got := set.Redact("saw " + text); got != "saw …${PW}" {
				t.Errorf("from letter %d, got %.60q", from, got)
			}
		}
	}
}

func TestALearnedTokenIsHiddenEverywhereButStillCompared(t *testing.T) {
	set := new(secret.Set)
	set.Learn(`{"access_token":"` + key + `","password":"Password","order":"Yq7Lm2Vx9Rb4Kd8Ts3Wn"}`)
	text := "got " + key + " for Password of Yq7Lm2Vx9Rb4Kd8Ts3Wn"
	if got := set.Redact(text); got != strings.Replace(text, key, "${HIDDEN}", 1) || set.Exact().Redact(text) != text {
		t.Errorf("got %q", got)
	}
}

func TestEchoesOfKeysAreHiddenOnlyWhereTheyWereSeen(t *testing.T) {
	typing := secret.Secret{Name: "PW", Value: "test1234"}
	set := setOf(t, typing.Value)
	for n := 1; n < len(typing.Value); n++ {
		for _, format := range []string{"%s", "typed %s", "/test/check?test=1&q=%s&n=1", `{"test":1,"q":"%s"}`} {
			text := fmt.Sprintf(format, typing.Value[:n])
			set.LearnEchoes(text, typing)
			if got, want := set.Redact(text), fmt.Sprintf(format, "${PW}…"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	if text := "the test in a.test.yaml typed tea"; set.Redact(text) != text {
		t.Errorf("other text became %q", set.Redact(text))
	}
}

func TestATokenThatRotatesPushesOutNoOther(t *testing.T) {
	token := func(i int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))[:32] }
	set := new(secret.Set)
	set.Hide("KEY", "sk-0123456789")
	const last = 9000
	for i := range last + 1 {
		name := "csrf"
		if i == 200 {
			name = "sid"
		}
		set.HideCredential(name, token(i))
	}
	if got := set.Redact("sk-0123456789 " + token(200) + " " + token(last)); got != "${KEY} ${CREDENTIAL} ${CREDENTIAL}" {
		t.Errorf("got %q", got)
	}
	if set.Redact(token(0)) != token(0) {
		t.Error("nothing is ever forgotten")
	}
}

func TestWhichVariablesAreCredentials(t *testing.T) {
	for name, want := range map[string]bool{"API_KEY": true, "DB_PASS": true, "MYSQL_PWD": true, "JWT": true, "PWD": false, "OLDPWD": false, "APP_URL": false} {
		if secret.IsCredentialVariable(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestWhichCookiesAreHidden(t *testing.T) {
	for value, want := range map[string]bool{
		"abcdef0123456789": true, "s%3Aj8Kq.Zx%2FaB91kLmn0": true, "/9xKq+Zm2aB91kLmn0==": true,
		"english": false, "ada%40example.test": false, "/checkout/step-2": false, "http://localhost:3000/": false, "America/Los_Angeles": false,
	} {
		set := new(secret.Set)
		set.HideCredential("c", value)
		if hidden := set.Redact(value) != value; hidden != want {
			t.Errorf("%s: hidden is %v", value, hidden)
		}
	}
}

func TestADraftOfATypedPasswordIsForgotten(t *testing.T) {
	set := new(secret.Set)
	set.HideTyped("password", "")
	set.HideTyped("password1", "password")
	if got := set.Redact("the password is password1"); got != "the password is ${TYPED_PASSWORD}" || len(set.Values()) != 1 {
		t.Errorf("got %q, and masks %q", got, set.Values())
	}
}

func TestRedactValueCopies(t *testing.T) {
	type kind string
	type item struct {
		Kind  kind
		Texts []string
		Next  *item
		More  map[string]any
	}
	given := item{Kind: key, Texts: []string{key}, Next: &item{More: map[string]any{"a": key}}}
	got := secret.RedactValue(setOf(t, key), given)
	if got.Kind != key || got.Texts[0] != "${PW}" || got.Next.More["a"] != "${PW}" || given.Texts[0] != key || given.Next.More["a"] != key {
		t.Errorf("%+v became %+v", given, got)
	}
}

func FuzzRedact(f *testing.F) {
	for _, text := range fieldCases {
		f.Add(text, `","token":"`)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		set := setOf(t, key)
		text := before + key + after
		set.Learn(text)
		set.LearnEchoes(text, secret.Secret{Name: "PW", Value: key})
		for _, got := range []string{set.Redact(text), set.Exact().Redact(text)} {
			if strings.Contains(got, key) {
				t.Errorf("%q became %q", text, got)
			}
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	for name, unit := range map[string]string{
		"JSON":   `{"id":17,"name":"Blue mug","code":"MUG-17","url":"/p?id=17&size=large"},`,
		"fields": "token=", "quotes": `token:\"`, "codes": "code=",
	} {
		text := strings.Repeat(unit, 256<<10/len(unit))
		b.Run(name, func(b *testing.B) {
			set := setOf(b, key)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				set.Redact(text)
			}
		})
	}
}

func TestAShortCookieIsHiddenByItsName(t *testing.T) {
	set := new(secret.Set)
	set.HideCredential("PHPSESSID", "a1b2c3")
	set.HideCredential("cart", "123456")
	if got := set.Redact("a1b2c3 123456"); got != "${CREDENTIAL} 123456" {
		t.Errorf("got %q", got)
	}
}
