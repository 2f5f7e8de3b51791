package spec

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// parseCSV reads a table, as spreadsheets save it, into a list of maps by the headings of its first line.
func parseCSV(path, text string) (*yamlfile.Node, error) {
	at := func(line int) yamlfile.Position { return yamlfile.Position{File: path, Line: line, Column: 1} }
	if before, _, found := strings.Cut(text, "\x00"); found {
		return nil, at(1 + strings.Count(before, "\n")).Errorf("this line has a NUL character: remove it, or save the file as \"CSV UTF-8\"")
	}
	if !utf8.ValidString(text) {
		return nil, at(1).Errorf("this file is not in UTF-8: save it as \"CSV UTF-8\"")
	}
	separator, text := separatorOf(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	list := &yamlfile.Node{Position: at(1), Kind: yamlfile.List}
	var headings []*yamlfile.Node
	for len(list.Items) <= maxRows {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return list, nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, at(fault.Line).Errorf(`%v: put a value that holds a quote in quotes, and write each of its own twice, as in "5"" nail"`, fault.Err)
		}
		line, _ := reader.FieldPos(0)
		cells := cellsOf(fields, at(line))
		switch {
		case strings.TrimSpace(strings.Join(fields, "")) == "":
		case headings == nil:
			headings = cells
		default:
			item, err := underHeadings(headings, cells)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
	}
	return nil, at(1).Errorf("this file has more than %d rows: split them between tests", maxRows)
}

var excelSeparator = regexp.MustCompile(`(?i)^"?sep=(.)"?\n`)

// separatorOf returns the one that the first line has most of, or that Excel's "sep=" line names. That line is left blank.
func separatorOf(text string) (separator rune, rest string) {
	if found := excelSeparator.FindStringSubmatch(text); found != nil && strings.ContainsAny(found[1], ",;\t|") {
		return rune(found[1][0]), text[len(found[0])-1:]
	}
	first, _, _ := strings.Cut(strings.TrimLeft(text, " \n"), "\n")
	return slices.MaxFunc([]rune{',', ';', '\t', '|'}, func(a, b rune) int {
		return strings.Count(first, string(a)) - strings.Count(first, string(b))
	}), text
}

func cellsOf(fields []string, at yamlfile.Position) (cells []*yamlfile.Node) {
	for _, field := range fields {
		cells = append(cells, &yamlfile.Node{Position: at, Kind: yamlfile.Scalar, Text: strings.TrimSpace(field)})
	}
	return cells
}

// underHeadings leaves out the columns that have neither heading nor value.
func underHeadings(headings, cells []*yamlfile.Node) (*yamlfile.Node, error) {
	item := &yamlfile.Node{Position: cells[0].Position, Kind: yamlfile.Map}
	for i := range max(len(headings), len(cells)) {
		headed := i < len(headings) && headings[i].Text != ""
		switch {
		case headed && i >= len(cells):
			return nil, item.Errorf("this row ends before the column %.60q", headings[i].Text)
		case headed:
			item.Pairs = append(item.Pairs, yamlfile.Pair{Key: headings[i], Value: cells[i]})
		case i < len(cells) && cells[i].Text != "":
			return nil, item.Errorf("%.60q has no heading in line %d: that line must name every column, and a value with a separator in it needs quotes",
				cells[i].Text, headings[0].Line)
		}
	}
	return item, nil
}
