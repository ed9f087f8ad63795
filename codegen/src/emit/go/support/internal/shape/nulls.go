package shape

import (
	"bytes"
	"slices"
)

// DropNulls returns a tool's arguments without each null, at any depth, in a field that may be
// absent and may not be null. Arguments that are valid as they are, or are not JSON, stay the same.
func (s *Shape) DropNulls(data []byte) []byte {
	data = OrEmptyObject(data)
	if !bytes.Contains(data, []byte("null")) {
		return data
	}
	c := newChecker(input)
	root, err := parse(string(data))
	if err != nil || c.accepts(s, root) || !c.dropNulls([]*Shape{s}, root) {
		return data
	}
	return root.appendJSON(nil)
}

func (c *checker) accepts(s *Shape, n *node) bool {
	return c.walk(verdictOnly, nil, s, n).verdict == accepted
}

// dropNulls follows every member of a union that may still match at once, so that no value is
// visited twice. It reports whether anything was dropped.
func (c *checker) dropNulls(shapes []*Shape, n *node) (dropped bool) {
	if !n.typ.isContainer() {
		return false
	}
	members := slices.DeleteFunc(alternatives(shapes), func(s *Shape) bool { return s.types()&n.typ == 0 })
	for i, item := range n.items {
		dropped = c.dropNulls(shapesInside(members, func(s *Shape) *Shape { return s.itemShape(i) }), item) || dropped
	}
	likely := c.likeliest(members, n)
	n.keys = slices.DeleteFunc(n.keys, func(key string) bool {
		value := n.entries[key]
		absent := value.typ == nullType && c.isAbsent(key, value, likely, members)
		dropped = absent || c.dropNulls(shapesInside(likely, func(s *Shape) *Shape { return s.valueShape(key) }), value) || dropped
		return absent
	})
	return dropped
}

// alternatives returns what shapes come to, through references and unions. Each comes once.
func alternatives(shapes []*Shape) (found []*Shape) {
	seen := map[*Shape]bool{}
	for i := 0; i < len(shapes); i++ {
		if s := shapes[i].resolved(); !seen[s] {
			seen[s] = true
			for _, member := range s.members {
				shapes = append(shapes, member.shape)
			}
			if s.kind != unionKind {
				found = append(found, s)
			}
		}
	}
	return found
}

func shapesInside(members []*Shape, inside func(*Shape) *Shape) (shapes []*Shape) {
	for _, member := range members {
		if s := inside(member); s != nil {
			shapes = append(shapes, s)
		}
	}
	return shapes
}

func (s *Shape) itemShape(i int) *Shape {
	if i < len(s.items) {
		return s.items[i]
	}
	return s.inner
}

func (s *Shape) valueShape(key string) *Shape {
	if field := s.byName[key]; field != nil {
		return field.shape
	}
	return s.inner
}

// likeliest returns the members that an object was meant for. A test that none passes is skipped,
// so that a call with a mistake is refused for that mistake and not for its nulls.
func (c *checker) likeliest(members []*Shape, object *node) []*Shape {
	fits := func(field Field) bool {
		value := object.entries[field.name]
		// What is inside a container cannot be judged before its own nulls are gone.
		if value != nil && value.typ.isContainer() {
			return field.shape.types()&value.typ != 0
		}
		return value != nil && c.accepts(field.shape, value)
	}
	isGiven := func(key string) bool { return object.entries[key] != nil && object.entries[key].typ != nullType }
	lacksTag := func(s *Shape) bool {
		return slices.ContainsFunc(s.fields, func(field Field) bool {
			kind := field.shape.resolved().kind
			return field.required && (kind == enumKind || kind == stringEnumKind) && !fits(field)
		})
	}
	lacksKey := func(s *Shape) bool {
		return slices.ContainsFunc(object.keys, func(key string) bool { return isGiven(key) && s.valueShape(key) == nil })
	}
	isBroken := func(s *Shape) bool {
		return slices.ContainsFunc(s.fields, func(field Field) bool { return (field.required || isGiven(field.name)) && !fits(field) })
	}
	for _, fails := range []func(*Shape) bool{lacksTag, lacksKey, isBroken} {
		if len(members) < 2 {
			break
		}
		if passed := slices.DeleteFunc(slices.Clone(members), fails); len(passed) > 0 {
			members = passed
		}
	}
	return members
}

func (c *checker) isAbsent(key string, null *node, likely, members []*Shape) bool {
	var isField, isOptional bool
	for _, s := range likely {
		if field := s.byName[key]; field != nil {
			if c.accepts(field.shape, null) {
				return false
			}
			isField, isOptional = true, isOptional || !field.required
		}
	}
	if isField {
		return isOptional
	}
	// A union at the root is published as one object with the fields of all its members.
	return slices.ContainsFunc(members, func(s *Shape) bool { return s.byName[key] != nil })
}
