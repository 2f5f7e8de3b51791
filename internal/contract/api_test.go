package contract_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/contract"
)

func TestGoAPI(t *testing.T) {
	var lines []string
	for dir, files := range sources(t) {
		if slices.Contains(strings.Split(dir, "/"), "internal") || files[0].Name.Name == "main" {
			continue
		}
		for _, file := range files {
			for _, decl := range file.Decls {
				for _, line := range declared(decl) {
					lines = append(lines, filepath.Join("pillion", dir)+": "+line)
				}
			}
		}
	}
	contract.Keep(t, root+"/api/go.txt", lines)
}

// A name whose type is internal can be seen and never used, and it would freeze that type.
func TestPublicNamesHavePublicTypes(t *testing.T) {
	promised, err := os.ReadFile(root + "/api/go.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`.* embeds \*?[a-z]\w*( .*)?\n`).FindAll(promised, -1) {
		t.Errorf("%s exports fields that no list shows", line)
	}
	for dir, files := range sources(t) {
		if name := files[0].Name.Name; strings.Contains(dir, "internal/") {
			for _, line := range regexp.MustCompile(`.*\b`+name+`\.[A-Z].*`).FindAll(promised, -1) {
				t.Errorf("%s names a type of %s", line, dir)
			}
		}
	}
}

func declared(decl ast.Decl) (lines []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		receiver := fieldTypes(decl.Recv)
		if decl.Name.IsExported() && (receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*"))) {
			return []string{strings.Replace("func ("+receiver+") ", "() ", "", 1) + decl.Name.Name + signature(decl.Type)}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.IsExported() {
				lines = append(lines, members("type "+spec.Name.Name, spec.Type)...)
			}
			if spec, ok := spec.(*ast.ValueSpec); ok {
				for _, name := range slices.DeleteFunc(slices.Clone(spec.Names), func(name *ast.Ident) bool { return !name.IsExported() }) {
					lines = append(lines, strings.TrimSpace(fmt.Sprint(decl.Tok, " ", name, " ", spell(spec.Type))))
				}
			}
		}
	}
	return lines
}

// members gives a struct a line for each field, since one may be added. An interface is one line, since a method may not.
func members(prefix string, of ast.Expr) []string {
	fields, ok := of.(*ast.StructType)
	if !ok {
		return []string{prefix + " " + spell(of)}
	}
	lines := []string{prefix + " struct"}
	for _, field := range fields.Fields.List {
		kind := spell(field.Type)
		if field.Tag != nil {
			kind += " " + field.Tag.Value
		}
		if field.Names == nil {
			lines = append(lines, prefix+" embeds "+kind)
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, prefix+"."+name.Name+" "+kind)
			}
		}
	}
	return lines
}

// spell writes a type without the names of its parameters, on which nobody can depend.
func spell(expr ast.Expr) string {
	switch expr := expr.(type) {
	case nil:
		return ""
	case *ast.FuncType:
		return "func" + signature(expr)
	case *ast.InterfaceType:
		var methods []string
		for _, method := range expr.Methods.List {
			methods = append(methods, strings.Trim(fmt.Sprint(method.Names), "[]")+strings.TrimPrefix(spell(method.Type), "func"))
		}
		return "interface{" + strings.Join(slices.Sorted(slices.Values(methods)), "; ") + "}"
	default:
		return types.ExprString(expr)
	}
}

func signature(f *ast.FuncType) string {
	return strings.TrimSuffix(fmt.Sprintf("(%s) (%s)", fieldTypes(f.Params), fieldTypes(f.Results)), " ()")
}

func fieldTypes(list *ast.FieldList) string {
	var spelled []string
	for i := 0; list != nil && i < len(list.List); i++ {
		spelled = append(spelled, slices.Repeat([]string{spell(list.List[i].Type)}, max(1, len(list.List[i].Names)))...)
	}
	return strings.Join(spelled, ", ")
}
