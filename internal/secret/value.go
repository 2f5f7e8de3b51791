package secret

import "reflect"

// A Redactor is a [Set] or its [Exact].
type Redactor interface{ Redact(text string) string }

// RedactValue returns a copy of a value in which every exported field of type string, at any depth, is
// redacted. Named string types are left alone: they are enumerations, which a short secret must not break.
func RedactValue[T any](r Redactor, value T) T {
	redactInPlace(r, reflect.ValueOf(&value).Elem())
	return value
}

// redactInPlace copies what v points to before it changes it, so that the original stays as it was.
func redactInPlace(r Redactor, v reflect.Value) {
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(r.Redact(v.String()))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			redactInPlace(r, field)
		}
	case reflect.Pointer:
		v.Set(redactedCopy(r, v.Elem()).Addr())
	case reflect.Interface:
		v.Set(redactedCopy(r, v.Elem()))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			redactInPlace(r, v.Index(i))
		}
	case reflect.Map:
		clean := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, item := range v.Seq2() {
			clean.SetMapIndex(redactedCopy(r, key), redactedCopy(r, item))
		}
		v.Set(clean)
	default:
	}
}

func redactedCopy(r Redactor, v reflect.Value) reflect.Value {
	clean := reflect.New(v.Type()).Elem()
	clean.Set(v)
	redactInPlace(r, clean)
	return clean
}
