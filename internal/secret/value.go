package secret

import "reflect"

// RedactValue returns a copy of a value in which every exported field of type string, at any depth, is
// redacted. Named string types are left alone: they are enumerations, which a short secret must not break.
func RedactValue[T any](s *Set, value T) T {
	s.redactInPlace(reflect.ValueOf(&value).Elem())
	return value
}

// redactInPlace copies what v points to before it changes it, so that the original stays as it was.
func (s *Set) redactInPlace(v reflect.Value) {
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(s.Redact(v.String()))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			s.redactInPlace(v.Field(i))
		}
	case reflect.Pointer:
		v.Set(s.redactedCopy(v.Elem()).Addr())
	case reflect.Interface:
		v.Set(s.redactedCopy(v.Elem()))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			s.redactInPlace(v.Index(i))
		}
	case reflect.Map:
		clean := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, item := range v.Seq2() {
			clean.SetMapIndex(s.redactedCopy(key), s.redactedCopy(item))
		}
		v.Set(clean)
	default:
	}
}

func (s *Set) redactedCopy(v reflect.Value) reflect.Value {
	clean := reflect.New(v.Type()).Elem()
	clean.Set(v)
	s.redactInPlace(clean)
	return clean
}
