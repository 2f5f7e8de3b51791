package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// MaxSize is the longest file that is read, in bytes.
const MaxSize = 1 << 20

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxSize+1))
}

// ReadText reads any file that people type, as UTF-8 with plain line ends.
func ReadText(path string) (string, error) {
	data, err := readFile(path)
	if err != nil {
		return "", err
	}
	return cleanText(path, data)
}

// cleanText turns a file as editors save it into UTF-8 with plain line ends.
func cleanText(name string, data []byte) (string, error) {
	if len(data) > MaxSize {
		return "", Position{File: name}.Errorf("the file is larger than %d MB: split it up", MaxSize>>20)
	}
	data, err := toUTF8(data)
	if err != nil {
		return "", Position{File: name}.Errorf("%v: save it as UTF-8", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(string(data), "\ufeff"))
	text = strings.TrimRight(text, "\x1a") // the end-of-file mark of DOS tools
	for i, line := range strings.Split(text, "\n") {
		if err := checkLine(line); err != nil {
			return "", Position{File: name, Line: i + 1}.Errorf("%v", err)
		}
	}
	return text, nil
}

func toUTF8(data []byte) ([]byte, error) {
	has := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Bytes(data)
	case has("\xff\xfe"), len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case has("\xfe\xff"), len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	return data, nil
}

func checkLine(line string) error {
	switch {
	case strings.ContainsRune(line, 0):
		return errors.New("this is not a text file")
	case !utf8.ValidString(line):
		return errors.New("the line is not UTF-8 (Windows-1252, perhaps): save the file as UTF-8")
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\u00a0"):
		return errors.New("the line is indented with a no-break space, as pasting from a web page leaves it: use ordinary spaces")
	}
	return nil
}

// Nearest returns the word that a mistyped one most likely stands for, or "" if none is close.
func Nearest(word string, words []string) string {
	const longest = 100
	if len(word) > longest {
		return ""
	}
	word = SameKey(word)
	best, least := "", max(2, utf8.RuneCountInString(word)/3)+1
	for _, candidate := range words {
		distance := levenshtein.ComputeDistance(word, SameKey(candidate))
		if len(word) > 3 && strings.Contains(SameKey(candidate), word) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Hint says what to write in place of a wrong word: the nearest right one, or else all of them.
func Hint(word string, words []string) string {
	if nearest := Nearest(word, words); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(words, ", ")
}

// SameKey spells a key so that letter case, and - or a space for _, make no difference.
func SameKey(key string) string { return keySeparators.Replace(strings.ToLower(key)) }

var keySeparators = strings.NewReplacer("-", "_", " ", "_")
