package shape

import (
	"reflect"
	"strings"
)

// maxLookahead is how many times over the text may be skipped in search of tags. Without a limit,
// nested unions whose tags come last would skip it once for each level.
const maxLookahead = 4

// A reader checks text as it stores it in a Go value. It says only that a value is accepted: it
// stops at the first problem, and at rare things such as a repeated key, and leaves the verdict to
// a walk of the whole tree.
type reader struct {
	parser
	checker checker
	// walk runs the checks of each value that has been read.
	walk walk
	// last is the scalar that was just read, or the type and length of an array or an object.
	last node
	// lookahead counts the bytes that were skipped in search of tags.
	lookahead int
}

func newReader(text string, side side) *reader {
	r := &reader{checker: checker{side: side}}
	r.text, r.walk.checker = text, &r.checker
	return r
}

// read stores the next value in v, which is zero.
func (r *reader) read(outer *Shape, v reflect.Value) bool {
	s, typ := outer.resolved(), r.peekType()
	switch {
	case s.kind != unionKind && !typ.isContainer():
		return r.scalar(&r.last) && r.store(outer, &r.last, v)
	case outer.needsTree() || typ == nullType || s.kind == anyKind || s.kind == enumKind:
		return r.readTree(outer, v)
	case s.kind == unionKind:
		return r.readUnion(outer, typ, v)
	case s.types()&typ == 0:
		return false
	}
	var (
		length int
		ok     bool
	)
	switch v = allocated(outer.unwrapped(v)); s.kind {
	case arrayKind:
		length, ok = r.readArray(outer, v)
	case tupleKind:
		length, ok = len(s.items), r.readTuple(s, v)
	default:
		length, ok = r.readObject(outer, v)
	}
	if ok && outer.hasRules() {
		r.last = node{typ: typ, length: length}
		r.walk.rules(outer, &r.last)
	}
	return ok && r.walk.verdict == accepted
}

// readTree is for a value that cannot be checked until all of it is known.
func (r *reader) readTree(s *Shape, v reflect.Value) bool {
	n, ok := r.value()
	return ok && r.store(s, n, v)
}

func (r *reader) store(s *Shape, n *node, v reflect.Value) bool {
	if r.walk.value(s, n); r.walk.verdict != accepted {
		return false
	}
	r.checker.decode(s, n, v)
	return true
}

func (r *reader) readArray(outer *Shape, v reflect.Value) (length int, ok bool) {
	item := outer.resolved().inner
	for ok = r.open('['); ok && r.more(); length++ {
		v.Grow(1)
		v.SetLen(length + 1)
		ok = outer.allows(length+1) && r.comma(length) && r.read(item, v.Index(length))
	}
	if length == 0 {
		// An empty slice is present, which a nil one may not be.
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	// Otherwise appends to two copies of the value would write over each other.
	v.SetCap(length)
	return length, ok && r.close(']')
}

func (r *reader) readTuple(s *Shape, v reflect.Value) bool {
	ok := r.open('[')
	for i, item := range s.items {
		ok = ok && r.comma(i) && r.read(item, v.Field(i))
	}
	return ok && r.close(']')
}

func (r *reader) readObject(outer *Shape, v reflect.Value) (length int, ok bool) {
	s := outer.resolved()
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	seen := make([]bool, len(s.fields))
	for ok = r.open('{'); ok && r.more(); length++ {
		key, isKey := r.key(length)
		switch field := s.field(key, length); {
		case !isKey || !outer.allows(length+1):
			ok = false
		case field != nil:
			ok = !seen[field.position] && r.readField(field, v)
			seen[field.position] = true
		case s.inner != nil:
			ok = r.readEntry(s.inner, key, others(v))
		default:
			// A key that is skipped may be a repeat, which a rule must not count.
			ok = !s.closed && r.checker.side == output && !outer.hasRules() && r.skip()
		}
	}
	for i := range s.fields {
		ok = ok && (seen[i] || !s.fields[i].required)
	}
	return length, ok && r.close('}')
}

func (r *reader) readField(field *Field, object reflect.Value) bool {
	if field.isTag {
		return r.scalar(&r.last) && r.walk.among(&field.shape.values, false, &r.last)
	}
	switch v := object.Field(field.index); {
	case !isPatch(field, v):
		return r.read(field.shape, v)
	case r.peekType() == nullType:
		v.Field(patchNull).SetBool(true)
		return r.read(field.shape, reflect.New(v.Field(patchValue).Type()).Elem())
	default:
		return r.read(field.shape, v.Field(patchValue))
	}
}

func (r *reader) readEntry(s *Shape, key string, entries reflect.Value) bool {
	value, before := reflect.New(entries.Type().Elem()).Elem(), entries.Len()
	if !r.read(s, value) {
		return false
	}
	setEntry(entries, strings.Clone(key), value)
	return entries.Len() > before
}

func (r *reader) readUnion(outer *Shape, typ jsonType, v reflect.Value) bool {
	var member *Member
	switch s := outer.resolved(); {
	case outer.hasRules():
	case s.choice == byTag:
		member = r.peekTag(s)
	default:
		member = s.onlyMemberOf(typ)
	}
	if member == nil {
		return r.readTree(outer, v)
	}
	value := reflect.New(member.goType).Elem()
	if !r.read(member.shape, value) {
		return false
	}
	allocated(outer.unwrapped(v)).Set(value)
	return true
}

// peekTag returns the member that the next object's tag names, if that can be found cheaply.
func (r *reader) peekTag(s *Shape) *Member {
	ahead := r.scanner
	ok := r.lookahead <= maxLookahead*len(r.text) && ahead.open('{')
	for i := 0; ok && ahead.more(); i++ {
		var key string
		if key, ok = ahead.key(i); ok && key == s.tag {
			r.lookahead += ahead.at - r.at
			if ahead.scalar(&r.last) {
				return s.tagged(&r.last)
			}
			return nil
		}
		ok = ok && ahead.skip()
	}
	return nil
}
