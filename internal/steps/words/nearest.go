package words

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxCompared = 200 // characters of a line that Nearest looks at
	// leastLikeness is the share of letters that two texts must have in common for one to be worth suggesting.
	leastLikeness = 0.45
)

// Nearest returns the line that is most like the wanted words, or "" if none is much like them.
func Nearest(wanted string, lines []string) (nearest string) {
	wanted = clip(Fold(wanted))
	size, best := len(strings.Fields(wanted)), leastLikeness
	for _, line := range lines {
		fields := strings.Fields(clip(Fold(line)))
		for from := range max(1, len(fields)-size+1) {
			part := strings.Join(fields[from:min(from+size, len(fields))], " ")
			longest := max(utf8.RuneCountInString(wanted), utf8.RuneCountInString(part), 1)
			// Among equals, the shortest line is the likeliest.
			likeness := 1 - float64(levenshtein.ComputeDistance(wanted, part))/float64(longest) - float64(len(fields))/1e4
			if likeness > best {
				nearest, best = line, likeness
			}
		}
	}
	return nearest
}

func clip(text string) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), maxCompared)])
}
