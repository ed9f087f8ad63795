package shape

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// A rule is a constraint. As in JSON Schema, it has no say on values of other types than its own.
type rule struct {
	types jsonType
	check func(w *walk, n *node)
	// needsTree reports that it looks at more of an array or an object than its length.
	needsTree bool
}

func (s *Shape) with(types jsonType, check func(w *walk, n *node)) *Shape {
	s.rules = append(s.rules, rule{types, check, types.isContainer()})
	return s
}

func (s *Shape) withSize(types jsonType, check func(w *walk, n *node)) *Shape {
	s.rules = append(s.rules, rule{types, check, false})
	return s
}

func (s *Shape) hasRules() bool {
	return s != nil && (len(s.rules) > 0 || s.referred().hasRules())
}

func (s *Shape) needsTree() bool {
	return s != nil && (slices.ContainsFunc(s.rules, func(r rule) bool { return r.needsTree }) || s.referred().needsTree())
}

// allows reports whether an array or an object may have this many items or keys.
func (s *Shape) allows(size int) bool {
	return s == nil || (s.maxSize == nil || uint64(size) <= *s.maxSize) && s.referred().allows(size)
}

// MinLength is the keyword minLength, which counts code points.
func (s *Shape) MinLength(n uint64) *Shape { return s.atLeast("minLength", stringType, n) }

// MaxLength is the keyword maxLength, which counts code points.
func (s *Shape) MaxLength(n uint64) *Shape { return s.atMost("maxLength", stringType, n) }

// MinItems is the keyword minItems.
func (s *Shape) MinItems(n uint64) *Shape { return s.atLeast("minItems", arrayType, n) }

// MaxItems is the keyword maxItems.
func (s *Shape) MaxItems(n uint64) *Shape { return s.atMost("maxItems", arrayType, n) }

// MinProperties is the keyword minProperties.
func (s *Shape) MinProperties(n uint64) *Shape { return s.atLeast("minProperties", objectType, n) }

// MaxProperties is the keyword maxProperties.
func (s *Shape) MaxProperties(n uint64) *Shape { return s.atMost("maxProperties", objectType, n) }

func (s *Shape) atLeast(code string, typ jsonType, least uint64) *Shape {
	return s.withSize(typ, func(w *walk, n *node) {
		if size, unit := n.size(); uint64(size) < least {
			w.refuse(code, func() string { return mustHave("at least", least, unit, size) })
		}
	})
}

func (s *Shape) atMost(code string, typ jsonType, most uint64) *Shape {
	if typ.isContainer() {
		s.maxSize = &most
	}
	return s.withSize(typ, func(w *walk, n *node) {
		if size, unit := n.size(); uint64(size) > most {
			w.refuse(code, func() string { return mustHave("at most", most, unit, size) })
		}
	})
}

func (n *node) size() (size int, unit string) {
	switch n.typ {
	case stringType:
		return utf8.RuneCountInString(n.text), "character"
	case arrayType:
		return n.length, "item"
	}
	return n.length, "key"
}

// Minimum is the keyword minimum. Like the other bounds, it takes JSON text, which is exact.
func (s *Shape) Minimum(bound string) *Shape {
	return s.compare("minimum", "at least", bound, func(n, b number) bool { return n.compare(b) >= 0 })
}

// Maximum is the keyword maximum.
func (s *Shape) Maximum(bound string) *Shape {
	return s.compare("maximum", "at most", bound, func(n, b number) bool { return n.compare(b) <= 0 })
}

// ExclusiveMinimum is the keyword exclusiveMinimum.
func (s *Shape) ExclusiveMinimum(bound string) *Shape {
	return s.compare("exclusiveMinimum", "greater than", bound, func(n, b number) bool { return n.compare(b) > 0 })
}

// ExclusiveMaximum is the keyword exclusiveMaximum.
func (s *Shape) ExclusiveMaximum(bound string) *Shape {
	return s.compare("exclusiveMaximum", "less than", bound, func(n, b number) bool { return n.compare(b) < 0 })
}

// MultipleOf is the keyword multipleOf.
func (s *Shape) MultipleOf(divisor string) *Shape {
	return s.compare("multipleOf", "a multiple of", divisor, number.isMultipleOf)
}

func (s *Shape) compare(code, relation, text string, holds func(n, bound number) bool) *Shape {
	bound := mustParse(text).number
	return s.with(numberType, func(w *walk, n *node) {
		if !holds(n.number, bound) {
			w.refuse(code, func() string { return fmt.Sprintf("must be %s %s, got %s", relation, text, echo(n)) })
		}
	})
}

// Format is the keyword format, for one that is enforced.
func (s *Shape) Format(name string) *Shape {
	format := formats[name]
	return s.with(stringType, func(w *walk, n *node) {
		if !format.accepts(n.text) {
			w.refuse("format", func() string {
				return fmt.Sprintf("must be a valid %s, such as %q, got %s", name, format.example, echo(n))
			})
		}
	})
}

// UniqueItems is the keyword uniqueItems.
func (s *Shape) UniqueItems() *Shape {
	return s.with(arrayType, func(w *walk, n *node) {
		seen := make(map[string]int, len(n.items))
		for i, item := range n.items {
			identity := item.identity()
			if first, repeated := seen[identity]; repeated {
				w.refuse("uniqueItems", func() string {
					return fmt.Sprintf("items must differ, but [%d] repeats [%d]", i, first)
				})
				return
			}
			seen[identity] = i
		}
	})
}

// PropertyNames is the keyword propertyNames.
func (s *Shape) PropertyNames(names *Shape) *Shape {
	return s.with(objectType, func(w *walk, n *node) {
		for _, key := range n.keys {
			goal := verdictOnly
			if w.hasRoom() {
				goal = wordAll
			}
			if name := w.walk(goal, nil, names, &node{typ: stringType, text: key}); name.verdict != accepted {
				w.refuseKey(key, "propertyNames", func() string {
					return "the key is not allowed: " + name.issues[0].Message
				})
			}
		}
	})
}

// Among narrows a type to the values of these JSON texts.
func (s *Shape) Among(texts ...string) *Shape {
	values := parseLiterals(texts)
	return s.with(everyType, func(w *walk, n *node) { w.among(&values, false, n) })
}
