package shape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// An encoder writes a Go value as JSON. It fails only on what has no JSON text.
type encoder struct {
	out  bytes.Buffer
	path path
}

func (e *encoder) value(s *Shape, v reflect.Value) error {
	if len(e.path) > maxDepth {
		return e.path[:maxDepth].tooDeep()
	}
	if s.wrapped {
		v = v.Field(0)
	}
	if isUnset(v) || s.nullable && isNil(v) {
		return e.raw("null")
	}
	if v = reflect.Indirect(v); isUnset(v) {
		return e.raw("null")
	}
	switch s = s.resolved(); {
	case s.kind == arrayKind:
		return e.array(v.Len(), func(i int) error { return e.value(s.inner, v.Index(i)) })
	case s.kind == tupleKind:
		return e.array(len(s.items), func(i int) error { return e.value(s.items[i], v.Field(i)) })
	case s.kind == objectKind:
		return e.object(s, v)
	case s.kind == unionKind:
		return e.union(s, v.Elem())
	case v.Kind() == reflect.Bool:
		return e.plain(v.Bool())
	case v.Kind() == reflect.Int64:
		return e.plain(v.Int())
	case v.Kind() == reflect.Float64:
		return e.float(v.Float())
	case s.kind == enumKind && json.Valid([]byte(v.String())):
		return e.raw(v.String())
	case v.Kind() == reflect.String:
		return e.plain(v.String())
	}
	return e.plain(v.Interface())
}

// isUnset reports whether v holds no value at all. A nil slice or map is an empty one.
func isUnset(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil()
}

func isNil(v reflect.Value) bool {
	return isUnset(v) || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.IsNil()
}

func (e *encoder) raw(text string) error {
	_, err := e.out.WriteString(text)
	return err
}

func (e *encoder) plain(value any) error {
	out := json.NewEncoder(&e.out)
	out.SetEscapeHTML(false)
	if err := out.Encode(value); err != nil {
		return e.path.refusal("json", fmt.Sprintf("cannot be written as JSON: %v", err))
	}
	e.out.Truncate(e.out.Len() - len("\n"))
	return nil
}

// quote returns the JSON text of a string, which cannot fail.
func quote(text string) string {
	var e encoder
	_ = e.plain(text)
	return e.out.String()
}

func (e *encoder) float(value float64) error {
	// encoding/json would pad it with zeros into an integer, which is read as exactly that.
	if math.Abs(value) > 1<<53 && !math.IsInf(value, 0) {
		return e.raw(strconv.FormatFloat(value, 'e', -1, 64))
	}
	return e.plain(value)
}

func (e *encoder) array(length int, item func(int) error) error {
	e.out.WriteByte('[')
	for i := range length {
		if i > 0 {
			e.out.WriteByte(',')
		}
		e.path.push(atIndex(i))
		if err := item(i); err != nil {
			return err
		}
		e.path.pop()
	}
	return e.raw("]")
}

func (e *encoder) object(s *Shape, v reflect.Value) error {
	e.out.WriteByte('{')
	start := e.out.Len()
	entry := func(key string, value func() error) error {
		if e.out.Len() > start {
			e.out.WriteByte(',')
		}
		e.out.WriteString(quote(key) + ":")
		e.path.push(atKey(key))
		defer e.path.pop()
		return value()
	}
	for i := range s.fields {
		if write := e.field(&s.fields[i], v); write != nil {
			if err := entry(s.fields[i].name, write); err != nil {
				return err
			}
		}
	}
	if s.inner != nil {
		keys := others(v).MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			if err := entry(key.String(), func() error { return e.other(s, key, others(v)) }); err != nil {
				return err
			}
		}
	}
	return e.raw("}")
}

// field returns what writes a field of object, or nil to leave it out.
func (e *encoder) field(field *Field, object reflect.Value) func() error {
	if field.isTag {
		return func() error { return e.raw(field.shape.values.texts[0]) }
	}
	v := object.Field(field.index)
	switch {
	case isPatch(field, v):
		if v.IsZero() {
			return nil
		}
		v = v.Field(patchValue)
	case !field.required && isNil(v):
		return nil
	case isUnset(v) && !field.shape.nullable && field.shape.resolved().kind != anyKind:
		// It was not set, and whoever checks it will say so.
		return nil
	}
	return func() error { return e.value(field.shape, v) }
}

func (e *encoder) other(s *Shape, key, entries reflect.Value) error {
	if s.byName[key.String()] != nil {
		return e.path.refusal("json", "cannot be written as JSON: AdditionalProperties has a field's key")
	}
	return e.value(s.inner, entries.MapIndex(key))
}

// union writes v, which is a member or a pointer to one.
func (e *encoder) union(s *Shape, v reflect.Value) error {
	if isUnset(v) {
		return e.raw("null")
	}
	v = reflect.Indirect(v)
	for _, member := range s.members {
		if member.goType == v.Type() {
			return e.value(member.shape, v)
		}
	}
	return e.path.refusal("type", fmt.Sprintf("%v is no member of the union", v.Type()))
}
