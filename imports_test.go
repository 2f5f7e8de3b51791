package pillion_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/pillion-dev/pillion"

// sources parses the module's files, less tests, by the folder of their package.
func sources(t *testing.T) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "node_modules", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		dir := filepath.Dir(path)
		packages[dir] = append(packages[dir], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

// layers lists the packages from the top down. A package may import those on later lines, and its own subfolders.
var layers = [][]string{
	{"cmd/pillion", "tools"},
	{"internal/steps/steptest"},
	{"e2e/e2etest", "internal/demo", "internal/sessiontest"},
	{"."},
	{"e2e", "web", "internal/doctor"},
	{"internal/suite"},
	{"internal/editor"},
	{"internal/steps", "internal/app"},
	{"internal/session", "internal/browsertest", "internal/progress", "internal/vendors"},
	{"internal/outline", "internal/chromepool", "internal/traffic"},
	{"loop", "browser"},
	{"internal/trace", "internal/fakemodel"},
	{"screenshot", "internal/envfile", "internal/origin"},
	{"actions", "internal/secret"},
	{"examples", "internal/files", "internal/jsonlayout", "internal/placeholder", "internal/process", "internal/shop", "internal/yamlfile"},
}

// confined names the only packages that may import each of these libraries.
var confined = map[string][]string{
	"github.com/chromedp/":                   {"browser"},
	"github.com/openai/openai-go":            {"loop/openai", "loop/chat"},
	"github.com/anthropics/anthropic-sdk-go": {"loop/anthropic"},
	"google.golang.org/genai":                {"loop/gemini"},
}

func within(dir, parent string) bool { return dir == parent || strings.HasPrefix(dir, parent+"/") }

func layerOf(t *testing.T, dir string) (depth int, owner string) {
	for depth, line := range layers {
		if i := slices.IndexFunc(line, func(parent string) bool { return within(dir, parent) }); i >= 0 {
			return depth, line[i]
		}
	}
	t.Fatalf("%s has no place among the layers", dir)
	return 0, ""
}

func TestImportsPointDown(t *testing.T) {
	for dir, files := range sources(t) {
		depth, owner := layerOf(t, dir)
		for _, file := range files {
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				for library, only := range confined {
					if strings.HasPrefix(path, library) && !slices.ContainsFunc(only, func(parent string) bool { return within(dir, parent) }) {
						t.Errorf("%s imports %s, which only %s may", dir, path, only)
					}
				}
				if !within(path, module) {
					continue
				}
				if otherDepth, other := layerOf(t, filepath.Clean("."+strings.TrimPrefix(path, module))); other != owner && otherDepth <= depth {
					t.Errorf("%s imports %s, which is not below it", dir, path)
				}
			}
		}
	}
}
