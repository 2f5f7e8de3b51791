package contract_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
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

// recorder is a test that notes its errors instead of failing.
type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func TestAPromiseCanBeAddedButNotWithdrawn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "promises.txt")
	if err := os.WriteFile(file, []byte("kept\nwithdrawn\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for promise, want := range map[string]int{"": 2, "1": 1} {
		t.Setenv("PILLION_PROMISE", promise)
		r := &recorder{TB: t}
		if contract.Keep(r, file, []string{"kept", "new" + promise}); len(r.errors) != want || !strings.Contains(r.errors[0], "withdrawn") {
			t.Errorf("got %q", r.errors)
		}
	}
	if data, _ := os.ReadFile(file); string(data) != "kept\nnew1\nwithdrawn\n" {
		t.Errorf("the file holds %q", data)
	}
}
