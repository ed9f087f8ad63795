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
	"sync"
)

// An encoder writes a Go value as JSON. It fails only on what has no JSON text.
type encoder struct {
	out  []byte
	path path
}

// encoders keeps buffers for reuse, so that a text is allocated once, at its final size.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

func encode(s *Shape, v reflect.Value) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.out, e.path = e.out[:0], e.path[:0]
	if err := e.value(s, v); err != nil {
		return nil, err
	}
	return bytes.Clone(e.out), nil
}

func (e *encoder) value(s *Shape, v reflect.Value) error {
	if len(e.path) > maxDepth {
		return e.path[:maxDepth].tooDeep()
	}
	if v = s.unwrapped(v); s.nullable && isNil(v) {
		return e.raw("null")
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		v = v.Elem()
	}
	switch s = s.resolved(); v.Kind() {
	case reflect.String:
		if s.kind == enumKind && json.Valid([]byte(v.String())) {
			return e.raw(v.String())
		}
		e.out = appendString(e.out, v.String())
	case reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case reflect.Int64:
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return e.plain(v.Float())
		}
		e.out = appendFloat(e.out, v.Float())
	default:
		return e.composite(s, v)
	}
	return nil
}

func (e *encoder) composite(s *Shape, v reflect.Value) error {
	switch {
	case isUnset(v):
		return e.raw("null")
	case s.kind == objectKind:
		return e.object(s, v)
	case s.kind == arrayKind:
		return e.array(v.Len(), func(i int) error { return e.value(s.inner, v.Index(i)) })
	case s.kind == tupleKind:
		return e.array(len(s.items), func(i int) error { return e.value(s.items[i], v.Field(i)) })
	case s.kind == unionKind:
		return e.union(s, v.Elem())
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
	e.out = append(e.out, text...)
	return nil
}

// plain leaves a value that has no shape to encoding/json.
func (e *encoder) plain(value any) error {
	buffer := bytes.NewBuffer(e.out)
	out := json.NewEncoder(buffer)
	out.SetEscapeHTML(false)
	if err := out.Encode(value); err != nil {
		return e.path.refusal("json", fmt.Sprintf("cannot be written as JSON: %v", err))
	}
	e.out = buffer.Bytes()[:buffer.Len()-len("\n")]
	return nil
}

func (e *encoder) array(length int, item func(int) error) error {
	e.out = append(e.out, '[')
	for i := range length {
		e.path.push(atIndex(i))
		if err := item(i); err != nil {
			return err
		}
		e.path.pop()
		e.out = append(e.out, ',')
	}
	e.out = appendClose(e.out, ']')
	return nil
}

func (e *encoder) object(s *Shape, object reflect.Value) error {
	e.out = append(e.out, '{')
	for i := range s.fields {
		field := &s.fields[i]
		if field.isTag {
			e.out = append(e.out, field.prefix...)
			e.out = append(e.out, field.shape.values.texts[0]...)
			e.out = append(e.out, ',')
		} else if v, isSet := field.valueIn(object); isSet {
			e.out = append(e.out, field.prefix...)
			if err := e.entry(field.name, field.shape, v); err != nil {
				return err
			}
		}
	}
	if s.inner != nil {
		if err := e.others(s, others(object)); err != nil {
			return err
		}
	}
	e.out = appendClose(e.out, '}')
	return nil
}

func (e *encoder) entry(key string, s *Shape, v reflect.Value) error {
	e.path.push(atKey(key))
	err := e.value(s, v)
	e.path.pop()
	e.out = append(e.out, ',')
	return err
}

// valueIn returns the field's value in object, and reports whether it is to be written.
func (f *Field) valueIn(object reflect.Value) (v reflect.Value, isSet bool) {
	switch v = object.Field(f.index); {
	case isPatch(f, v):
		return v.Field(patchValue), !v.IsZero()
	case !f.required:
		return v, !isNil(v)
	}
	// Of one that was not set, whoever checks the object will say so.
	return v, !isUnset(v) || f.shape.nullable || f.shape.resolved().kind == anyKind
}

func (e *encoder) others(s *Shape, entries reflect.Value) error {
	keys := entries.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		if s.byName[key.String()] != nil {
			e.path.push(atKey(key.String()))
			return e.path.refusal("json", "cannot be written as JSON: AdditionalProperties has a field's key")
		}
		e.out = append(appendString(e.out, key.String()), ':')
		if err := e.entry(key.String(), s.inner, entries.MapIndex(key)); err != nil {
			return err
		}
	}
	return nil
}

// union writes v, which is a member or a pointer to one.
func (e *encoder) union(s *Shape, v reflect.Value) error {
	if isUnset(v) {
		return e.raw("null")
	}
	v = reflect.Indirect(v)
	for i := range s.members {
		if s.members[i].goType == v.Type() {
			return e.value(s.members[i].shape, v)
		}
	}
	return e.path.refusal("type", fmt.Sprintf("%v is no member of the union", v.Type()))
}
