package effect

// What names and values look like. Every guess that rests on a word or a shape is here.

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// enumWord is a word in any of the cases that programmers use. Letters that change case at random are none.
const enumWord = `([A-Za-z][a-z]*([A-Z][a-z]{2,}|To|My|By|Of|In|On|Up|Id|At|As|Or|Me)*|[A-Z]+)`

var (
	idWords = strings.Fields("id ids uuid guid uid pk key keys slug sku gid oid")
	// volatileWords name what differs between two runs of the same app, or between two machines.
	volatileWords = strings.Fields(`time timestamp ts at ms millis elapsed duration latency now modified updated created expires
		nonce csrf xsrf authenticity token signature sig hash checksum digest etag seed salt random
		seq sequence serial ref rev revision version build release trace span session correlation idempotency request mutation tx client
		locale lang language timezone tz agent referrer referer url href viewport screen scroll cursor selection`)
	// proofWords are those of them by which any form proves that it is the page's own, whatever its row.
	proofWords = strings.Fields("csrf xsrf csrfmiddlewaretoken authenticity nonce wpnonce")
	// settingWords are those of them that are a person's settings when the server supplies them.
	settingWords = strings.Fields("locale lang language timezone tz")
	// derivedWords name a number that the page works out from other rows or from prices.
	derivedWords = strings.Fields("position pos index idx order rank sort offset from to count length size total subtotal sum amount price cost tax cents balance")
	// chanceWords name what may be picked at random, or by the pixel.
	chanceWords   = strings.Fields("color colour avatar emoji icon variant bucket x y width height left top")
	quantityWords = strings.Fields("quantity qty count amount")
	wordingWords  = strings.Fields("commit submit label caption button")

	truth    = regexp.MustCompile(`^(?i:true|false|on|off|yes|no|0|1)$`)
	isNo     = regexp.MustCompile(`^(?i:false|off|no|0)$`)
	enumLike = regexp.MustCompile(`^` + enumWord + `([_.:/-]` + enumWord + `)*$`)
	timeLike = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d?:\d\d|^1\d{9}(\d{3})?(\.\d+)?$|\d\d?[/.]\d\d?[/.]\d{4}`)
	// generated is a run of characters that a person would not have chosen.
	generated = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}|\d{5}|(\d[A-Za-z]+){2}|([A-Za-z]+\d+){2}|[b-df-hj-np-tv-xz]{7}|^[0-9a-f]{8,}$`)
	junk      = regexp.MustCompile(`^(undefined|null|NaN|Invalid Date)$|\[object Object\]`)

	namedWithDigit = regexp.MustCompile(`(?i)^(v\d+(\.\d+)?((alpha|beta)\d*)?|[a-z]{2,}-?\d|2fa|3ds|s3|e2e|i18n|b2[bc]|\w+(\.\w+)*\.[A-Z][a-z]\w*)$`)
	randomSegment  = regexp.MustCompile(`\d|[A-Z].*[A-Z].*[A-Z].*[A-Z]|[b-df-hj-np-tv-xz]{6}|^[a-f]{8,}$|@`)
	allDigits      = regexp.MustCompile(`^\d+$`)
)

// maxWeak is the longest value that a field may well hold by chance.
const maxWeak = 2

// weak reports whether a field could hold the value by chance.
func weak(value string) bool {
	return utf8.RuneCountInString(value) <= maxWeak || truth.MatchString(value)
}

// lastPart is a field's own name: "street" of "user.address[street]".
func lastPart(name string) string {
	name = strings.TrimRight(name, "[]*.-_")
	return name[strings.LastIndexAny(name, ".[/ ")+1:]
}

// sameName takes "product_id" for "productId".
func sameName(a, b string) bool {
	own := words.Squash(lastPart(a))
	return own != "" && own == words.Squash(lastPart(b))
}

// hasWord reports whether one of the words of a field's own name is in a list.
func hasWord(name string, list []string) bool {
	return slices.ContainsFunc(traffic.NameWords(lastPart(name)), func(word string) bool { return slices.Contains(list, word) })
}

// namesID reports whether a name ends in a word for an id.
func namesID(name string) bool {
	parts := traffic.NameWords(lastPart(name))
	return len(parts) > 0 && slices.Contains(idWords, parts[len(parts)-1])
}

// isID reports whether a text is a number, or was generated.
func isID(text string) bool {
	return allDigits.MatchString(text) || generated.MatchString(text) && !strings.Contains(text, " ")
}

// volatile reports whether a field is likely to differ from run to run by itself.
func volatile(name, value string) bool {
	return hasWord(name, volatileWords) || timeLike.MatchString(value)
}

// empty reports whether a value is nothing, or what a script makes of nothing.
func empty(value string) bool { return value == "" || junk.MatchString(value) }

// Pattern puts a star in place of each segment of a path that looks generated, or that holds one of the given values.
func Pattern(path string, changing []string) string {
	const minContained = 8 // a shorter value may be a part of a word by chance
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		holds := func(value string) bool {
			own := words.Squash(value)
			return value == segment || len(value) >= minContained && own != "" && strings.Contains(words.Squash(segment), own)
		}
		random := randomSegment.MatchString(segment) && !namedWithDigit.MatchString(segment) && (len(segment) < minContained || !enumLike.MatchString(segment))
		if segment != "" && (random || slices.ContainsFunc(changing, holds)) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

var tokenBreak = regexp.MustCompile(`[^\p{L}\p{N}]+`)

// hasToken reports whether a value is in a text as whole words, as 7 is in "item_7" and in "/items/7/edit".
func hasToken(text, value string) bool {
	for from := 0; value != ""; from++ {
		at := strings.Index(text[from:], value)
		if at < 0 {
			break
		}
		if from += at; words.Whole(text, from, from+len(value)) {
			return true
		}
	}
	return false
}

// hasAllWords reports whether a text has each word of another, in whatever markup.
func hasAllWords(text, wanted string) bool {
	have := map[string]bool{}
	for _, word := range tokenBreak.Split(words.Fold(text), -1) {
		have[word] = true
	}
	squashed := words.Squash(text)
	return !slices.ContainsFunc(tokenBreak.Split(words.Fold(wanted), -1), func(word string) bool {
		return !have[word] && !strings.Contains(squashed, word)
	})
}
