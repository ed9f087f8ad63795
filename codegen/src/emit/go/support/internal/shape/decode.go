package shape

import (
	"reflect"
	"strings"
)

// The fields of a toolspec.Patch.
const (
	patchValue = 0
	patchNull  = 1
)

// isPatch reports whether the Go value of field is a Patch. Others that may be left out can be nil.
func isPatch(field *Field, v reflect.Value) bool {
	return !field.required && v.Kind() == reflect.Struct
}

// decode copies n, which s accepts, into v, which is zero.
func (c *checker) decode(s *Shape, n *node, v reflect.Value) {
	if s.nullable && n.typ == nullType {
		return
	}
	v = allocated(s.unwrapped(v))
	switch s = s.resolved(); s.kind {
	case anyKind:
		if n.typ != nullType {
			v.Set(reflect.ValueOf(n.toAny(asWritten)))
		}
	case arrayKind:
		v.Set(reflect.MakeSlice(v.Type(), len(n.items), len(n.items)))
		for i, item := range n.items {
			c.decode(s.inner, item, v.Index(i))
		}
	case tupleKind:
		for i, item := range n.items {
			c.decode(s.items[i], item, v.Field(i))
		}
	case objectKind:
		c.decodeObject(s, n, v)
	case unionKind:
		c.decodeUnion(s, n, v)
	default:
		decodeScalar(s, n, v)
	}
}

// allocated returns v, or a new value for it to point to.
func allocated(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

func decodeScalar(s *Shape, n *node, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(n.text == "true")
	case v.Kind() == reflect.Int64:
		v.SetInt(n.number.int64())
	case v.Kind() == reflect.Float64:
		v.SetFloat(n.number.float)
	case s.kind != enumKind:
		v.SetString(strings.Clone(n.text))
	default:
		text, listed := s.values.find(n)
		if !listed {
			text = quote(n.text)
		}
		v.SetString(text)
	}
}

func (c *checker) decodeObject(s *Shape, n *node, v reflect.Value) {
	if v.Kind() == reflect.Map {
		// An empty map is present, which a nil one may not be.
		v.Set(reflect.MakeMapWithSize(v.Type(), len(n.keys)))
	}
	for _, key := range n.keys {
		switch field := s.byName[key]; {
		case field == nil && s.inner != nil:
			c.decodeEntry(s.inner, key, n.entries[key], others(v))
		case field != nil && !field.isTag:
			c.decodeField(field, n.entries[key], v.Field(field.index))
		}
	}
}

func (c *checker) decodeField(field *Field, n *node, v reflect.Value) {
	switch {
	case !isPatch(field, v):
		c.decode(field.shape, n, v)
	case n.typ == nullType:
		v.Field(patchNull).SetBool(true)
	default:
		c.decode(field.shape, n, v.Field(patchValue))
	}
}

func (c *checker) decodeEntry(s *Shape, key string, n *node, entries reflect.Value) {
	value := reflect.New(entries.Type().Elem()).Elem()
	c.decode(s, n, value)
	setEntry(entries, key, value)
}

func setEntry(entries reflect.Value, key string, value reflect.Value) {
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	entries.SetMapIndex(reflect.ValueOf(key), value)
}

func (c *checker) decodeUnion(s *Shape, n *node, v reflect.Value) {
	result := c.choose(s, n)
	if !result.fits() {
		// It is inside a member of an output that was chosen as an input.
		result = c.chosen[occasion{s, n, input}]
	}
	if result.fits() {
		member := reflect.New(result.member.goType).Elem()
		c.decode(result.member.shape, n, member)
		v.Set(member)
	}
}
