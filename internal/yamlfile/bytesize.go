package yamlfile

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// ByteSize is a number of bytes that is written as 500MB or 10GB. A kilobyte is 1024 bytes.
type ByteSize int64

var (
	byteUnits   = []string{"B", "KB", "MB", "GB", "TB"}
	byteSpelled = regexp.MustCompile(`^(\d+(?:\.\d+)?) *(?:([KMGT])I?B?|B)$`)
)

// UnmarshalText reads a number with its unit, or 0.
func (b *ByteSize) UnmarshalText(text []byte) error {
	if string(text) == "0" {
		*b = 0
		return nil
	}
	match := byteSpelled.FindStringSubmatch(strings.ToUpper(string(text)))
	if match == nil {
		return errors.New("expected a size with its unit, such as 500MB or 10GB")
	}
	size, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
	if match[2] != "" {
		size *= math.Pow(1024, float64(1+strings.Index("KMGT", match[2])))
	}
	*b = ByteSize(min(math.Ceil(size), 1<<62))
	return nil
}

// MarshalText is the opposite of UnmarshalText.
func (b ByteSize) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

func (b ByteSize) String() string {
	unit := 0
	for ; b != 0 && b%1024 == 0 && unit < len(byteUnits)-1; unit++ {
		b /= 1024
	}
	return strconv.FormatInt(int64(b), 10) + byteUnits[unit]
}
