// Package shape checks JSON against a description of a type, and moves it to and from Go values.
//
// A reader checks text as it stores it in the Go value. Where it stops, the text is parsed into a
// tree, and a walk of that gives the verdict and finds every problem. Both run the same rules.
// encoding/json is too lenient to have a part in either.
package shape

import "reflect"

// Shape says what a value must be. Its methods add to it and return it, so they are called only
// where it is made.
type Shape struct {
	kind     kind
	nullable bool
	rules    []rule
	// maxSize repeats maxItems or maxProperties, so that a reader can stop before it stores more.
	maxSize *uint64

	// wrapped reports that the Go value is the one field of a struct.
	wrapped bool
	// side is how a value of this shape is read when it stands alone.
	side side

	// inner is an array's items, a reference's target, or the values of keys that are not fields.
	inner *Shape
	items []*Shape

	fields []Field
	byName map[string]*Field
	closed bool

	values literals
	open   bool

	members []Member
	choice  choice
	tag     string
}

type kind uint8

const (
	anyKind kind = iota
	booleanKind
	integerKind
	numberKind
	stringKind
	arrayKind
	tupleKind
	objectKind
	stringEnumKind
	enumKind
	unionKind
	refKind
)

// A side decides whether an object that does not say so may have unknown keys.
type side uint8

const (
	input side = iota
	output
)

// Any accepts every value.
func Any() *Shape { return &Shape{kind: anyKind} }

// Boolean accepts true and false.
func Boolean() *Shape { return &Shape{kind: booleanKind} }

// Integer accepts whole numbers in 64 signed bits, however they are written.
func Integer() *Shape { return &Shape{kind: integerKind} }

// Number accepts every number.
func Number() *Shape { return &Shape{kind: numberKind} }

// String accepts every string.
func String() *Shape { return &Shape{kind: stringKind} }

// Array accepts any number of items.
func Array(items *Shape) *Shape { return &Shape{kind: arrayKind, inner: items} }

// Tuple accepts exactly these items, which are a struct's fields in Go.
func Tuple(items ...*Shape) *Shape { return &Shape{kind: tupleKind, items: items} }

// Map accepts an object with any keys.
func Map(values *Shape) *Shape { return Object().Keeps(values) }

// Ref accepts what target does, and can be added to without changing target.
func Ref(target *Shape) *Shape { return &Shape{kind: refKind, inner: target} }

// Strings accepts these strings.
func Strings(values ...string) *Shape {
	shape := &Shape{kind: stringEnumKind}
	for _, value := range values {
		shape.values.add(&node{typ: stringType, text: value}, quote(value))
	}
	return shape
}

// Values accepts these JSON texts' values. A Go string holds such a text.
func Values(texts ...string) *Shape {
	return &Shape{kind: enumKind, values: parseLiterals(texts)}
}

// OrAnyString opens an enum.
func (s *Shape) OrAnyString() *Shape {
	s.open = true
	return s
}

// OrNull accepts null whatever the rules say. It is nil in Go.
func (s *Shape) OrNull() *Shape {
	s.nullable = true
	return s
}

// Wrapped says that the Go value is the one field of a struct.
func (s *Shape) Wrapped() *Shape {
	s.wrapped = true
	return s
}

// InOutput says that the type is part of an output, and is read as one when it stands alone.
func (s *Shape) InOutput() *Shape {
	s.side = output
	return s
}

// Field is a field of an object.
type Field struct {
	name     string
	shape    *Shape
	required bool
	// isTag reports that the field has one value, and so no place in the Go struct.
	isTag bool
	// position is its place among the object's fields, and index its place in the Go struct.
	position, index int
	// prefix is the JSON text of its key and the colon.
	prefix string
}

// Required is a field that must be present.
func Required(name string, shape *Shape) Field {
	return Field{name: name, shape: shape, required: true}
}

// Optional is a field that may be left out. In Go it is a Patch, or else nil when left out.
func Optional(name string, shape *Shape) Field {
	return Field{name: name, shape: shape}
}

// Tag is a field that must have the value of this JSON text, which marshalling supplies.
func Tag(name, text string) Field {
	return Field{name: name, shape: Values(text), required: true, isTag: true}
}

// Object accepts an object with these fields, which the Go struct has in the same order.
func Object(fields ...Field) *Shape {
	shape := &Shape{kind: objectKind, fields: fields, byName: make(map[string]*Field, len(fields))}
	index := 0
	for i := range fields {
		fields[i].position, fields[i].index = i, index
		fields[i].prefix = quote(fields[i].name) + ":"
		shape.byName[fields[i].name] = &fields[i]
		if !fields[i].isTag {
			index++
		}
	}
	return shape
}

// Closed refuses an object's unknown keys in outputs too.
func (s *Shape) Closed() *Shape {
	s.closed = true
	return s
}

// Keeps accepts an object's other keys, for a map that is the Go struct's last field.
func (s *Shape) Keeps(values *Shape) *Shape {
	s.inner = values
	return s
}

// resolved returns the shape at which s's references end.
func (s *Shape) resolved() *Shape {
	for s.kind == refKind {
		s = s.inner
	}
	return s
}

// referred returns the shape that s refers to, if it is a reference.
func (s *Shape) referred() *Shape {
	if s.kind == refKind {
		return s.inner
	}
	return nil
}

// field returns the field called key, if there is one. It is most often at the position given.
func (s *Shape) field(key string, position int) *Field {
	if position < len(s.fields) && s.fields[position].name == key {
		return &s.fields[position]
	}
	return s.byName[key]
}

// unwrapped returns the part of the Go value v that holds the JSON value.
func (s *Shape) unwrapped(v reflect.Value) reflect.Value {
	if s.wrapped {
		return v.Field(0)
	}
	return v
}

// others returns the map that holds the keys of object that are not fields.
func others(object reflect.Value) reflect.Value {
	if object.Kind() == reflect.Map {
		return object
	}
	return object.Field(object.NumField() - 1)
}
