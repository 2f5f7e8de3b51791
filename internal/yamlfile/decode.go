package yamlfile

import (
	"encoding"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Decode stores the node in what target points to, and leaves alone what the node does not mention.
//
// Structs go by their yaml tags ("name", ",inline", "-"); an unknown key is an error that names the
// nearest right one. A struct with a field tagged "name,short" may also be written as that field's
// value alone, and a list of one as its item. A *Node field keeps the node, an [encoding.TextUnmarshaler]
// gets a scalar's text, and a [json.RawMessage] or an any gets the value with JSON's types.
func (n *Node) Decode(target any) error { return n.decode(reflect.ValueOf(target).Elem()) }

func (n *Node) decode(v reflect.Value) error {
	if keep, ok := reflect.TypeAssert[**Node](v.Addr()); ok {
		*keep = n
		return nil
	}
	if n.Kind == Null {
		return nil
	}
	switch target := v.Addr().Interface().(type) {
	case *any:
		*target = n.Value()
		return nil
	case *json.RawMessage:
		var err error
		*target, err = json.Marshal(n.Value())
		return err
	case encoding.TextUnmarshaler:
		return n.scalar(func(text string) error { return target.UnmarshalText([]byte(text)) })
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return n.decode(v.Elem())
	case reflect.Struct:
		return n.decodeStruct(v)
	case reflect.Map:
		return n.decodeMap(v)
	case reflect.Slice:
		return n.decodeSlice(v)
	default:
		return n.scalar(func(text string) error { return setScalar(v, text) })
	}
}

// Want returns an error unless the node is of that kind.
func (n *Node) Want(kind Kind) error {
	if n.Kind == kind {
		return nil
	}
	return n.Errorf("expected %s here, not %s", kind, n.Kind)
}

func (n *Node) scalar(set func(text string) error) error {
	if err := n.Want(Scalar); err != nil {
		return err
	}
	if err := set(n.Text); err != nil {
		return n.Errorf("%.60q: %v", n.Text, err)
	}
	return nil
}

func setScalar(v reflect.Value, text string) error {
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := ParseDuration(text)
		v.SetInt(int64(d))
		return err
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		b, err := ParseBool(text)
		v.SetBool(b)
		return err
	case v.CanInt():
		i, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, v.Type().Bits())
		if err != nil {
			return errors.New("expected a whole number")
		}
		v.SetInt(i)
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return errors.New("expected a number such as 1.5")
		}
		v.SetFloat(f)
	default:
		return errors.New("this cannot be set in a file")
	}
	return nil
}

// ParseBool reads true or false, yes or no, on or off, 1 or 0, in any letter case.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errors.New("expected true or false")
}

// ParseDuration reads a length of time such as 500ms, "30 s", 1h30m or 7d. A bare number other than 0 is refused.
func ParseDuration(text string) (time.Duration, error) {
	text, unit := strings.ToLower(strings.ReplaceAll(text, " ", "")), int64(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, unit = days+"h", 24
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || int64(d) > math.MaxInt64/unit {
		return 0, errors.New("expected a time with its unit, such as 500ms, 30s, 5m, 2h or 7d")
	}
	return time.Duration(int64(d) * unit), nil
}

func (n *Node) decodeSlice(v reflect.Value) error {
	items := n.AsList()
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := item.decode(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) decodeMap(v reflect.Value) error {
	if err := n.Want(Map); err != nil {
		return err
	}
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for _, pair := range n.Pairs {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := pair.Value.decode(value); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(pair.Key.Text).Convert(v.Type().Key()), value)
	}
	return nil
}

func (n *Node) decodeStruct(v reflect.Value) error {
	fields := map[string]reflect.Value{}
	if short := collectFields(v, fields); short.IsValid() && n.Kind != Map {
		return n.decode(short)
	}
	if err := n.Want(Map); err != nil {
		return err
	}
	seen := map[string]int{}
	for _, pair := range n.Pairs {
		key := SameKey(pair.Key.Text)
		field, known := fields[key]
		if !known {
			return pair.Key.Errorf("unknown key %.60q: %s", pair.Key.Text, Hint(key, slices.Sorted(maps.Keys(fields))))
		}
		if line, twice := seen[key]; twice {
			return pair.Key.Errorf("%q is already set on line %d", key, line)
		}
		seen[key] = pair.Key.Line
		if err := pair.Value.decode(field); err != nil {
			return err
		}
	}
	return nil
}

func collectFields(v reflect.Value, fields map[string]reflect.Value) (short reflect.Value) {
	for field, value := range v.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case option == "inline":
			collectFields(value, fields)
		case name != "" && name != "-":
			fields[SameKey(name)] = value
			if option == "short" {
				short = value
			}
		}
	}
	return short
}

// Value returns the node with JSON's types. A scalar is a [json.Number] or a bool only where JSON would spell it so.
func (n *Node) Value() any {
	switch {
	case n.Kind == Null:
		return nil
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case n.Kind == Map:
		pairs := make(map[string]any, len(n.Pairs))
		for _, pair := range n.Pairs {
			pairs[pair.Key.Text] = pair.Value.Value()
		}
		return pairs
	case n.Quoted:
		return n.Text
	case n.Text == "true" || n.Text == "false":
		return n.Text == "true"
	case strings.IndexAny(n.Text, "-0123456789") == 0 && json.Valid([]byte(n.Text)):
		return json.Number(n.Text)
	default:
		return n.Text
	}
}
