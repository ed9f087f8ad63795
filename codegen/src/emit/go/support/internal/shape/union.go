package shape

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Member is a member of a union.
type Member struct {
	goType reflect.Type
	shape  *Shape
	tags   literals
}

// As returns the member that a T holds in Go, and that a tag with one of these JSON texts chooses.
func As[T any](shape *Shape, tags ...string) Member {
	return Member{goType: reflect.TypeFor[T](), shape: shape, tags: parseLiterals(tags)}
}

// A choice is how a union chooses its member.
type choice uint8

const (
	byTag choice = iota
	first
	only
	onlyInInput
)

// Tagged accepts what the member does that the value of the field tag chooses.
func Tagged(tag string, members ...Member) *Shape {
	return &Shape{kind: unionKind, choice: byTag, tag: tag, members: members}
}

// AnyOf accepts what any member does.
func AnyOf(members ...Member) *Shape {
	return &Shape{kind: unionKind, choice: first, members: members}
}

// OneOf accepts what exactly one member does.
func OneOf(members ...Member) *Shape {
	return &Shape{kind: unionKind, choice: only, members: members}
}

// OneOfInInput is OneOf in an input, and AnyOf in an output, where objects are open.
func OneOfInInput(members ...Member) *Shape {
	return &Shape{kind: unionKind, choice: onlyInInput, members: members}
}

// An occasion is a union meeting a value.
type occasion struct {
	union *Shape
	value *node
	side  side
}

// chosen is what a union made of a value.
type chosen struct {
	// member is nil when none fits.
	member  *Member
	verdict verdict
	// several reports that more than one fits, where only one may.
	several bool
}

// choose finds the member for n. With a tag it is the one named, whether or not n then fits.
func (c *checker) choose(s *Shape, n *node) chosen {
	key := occasion{s, n, c.side}
	result, known := c.chosen[key]
	if known {
		return result
	}
	switch {
	case s.choice == byTag && n.typ != nullType:
		return chosen{member: s.tagged(n.entries[s.tag])}
	case s.isExclusive(c.side):
		result = c.only(s.members, n)
	case c.side == output:
		// A member that knows every key loses nothing, so it goes before one that ignores some.
		c.side = input
		result = c.first(s.members, n)
		c.side = output
		if !result.fits() {
			result = c.first(s.members, n)
		}
	default:
		result = c.first(s.members, n)
	}
	remember(&c.chosen, key, result)
	return result
}

func (c chosen) fits() bool {
	return c.member != nil && c.verdict == accepted
}

func (s *Shape) isExclusive(side side) bool {
	return s.choice == only || s.choice == onlyInInput && side == input
}

func (s *Shape) tagged(tag *node) *Member {
	for i := 0; tag != nil && i < len(s.members); i++ {
		if _, ok := s.members[i].tags.find(tag); ok {
			return &s.members[i]
		}
	}
	return nil
}

// onlyMemberOf returns the member that may accept a value of this type, unless there are several.
func (s *Shape) onlyMemberOf(typ jsonType) (member *Member) {
	for i := range s.members {
		if s.members[i].shape.types()&typ != 0 {
			if member != nil {
				return nil
			}
			member = &s.members[i]
		}
	}
	return member
}

func (c *checker) first(members []Member, n *node) (result chosen) {
	for i := range members {
		switch verdict := c.walk(verdictOnly, nil, members[i].shape, n).verdict; {
		case verdict == accepted:
			return chosen{member: &members[i]}
		case verdict == excepted && result.member == nil:
			result = chosen{member: &members[i], verdict: excepted}
		}
	}
	return result
}

func (c *checker) only(members []Member, n *node) (result chosen) {
	for i := range members {
		if verdict := c.walk(verdictOnly, nil, members[i].shape, n).verdict; verdict != refused {
			if result.member != nil {
				return chosen{several: true}
			}
			result = chosen{member: &members[i], verdict: verdict}
		}
	}
	return result
}

func (w *walk) union(s *Shape, n *node) {
	code := "anyOf"
	if s.isExclusive(w.side) {
		code = "oneOf"
	}
	switch result := w.choose(s, n); {
	case s.choice == byTag && result.member == nil:
		w.badTag(s, n)
	case s.choice == byTag, result.verdict == excepted && w.hasRoom():
		w.value(result.member.shape, n)
	case result.verdict == excepted:
		w.record(excepted, code, nil)
	case result.several:
		w.refuse(code, func() string { return "must fit exactly one of the allowed forms, but fits more" })
	case result.member == nil && w.hasRoom():
		w.noMember(s, code, n)
	case result.member == nil:
		w.refuse(code, nil)
	}
}

func (w *walk) badTag(s *Shape, n *node) {
	tags := func() (texts []string) {
		for _, member := range s.members {
			texts = append(texts, member.tags.texts...)
		}
		return texts
	}
	switch tag := n.entries[s.tag]; {
	case n.typ != objectType:
		w.refuse("type", func() string { return wrongType(s, n) })
	case tag == nil:
		w.refuseKey(s.tag, "required", func() string { return missing(choices(tags())) })
	default:
		w.refuseKey(s.tag, "enum", func() string { return notAmong(tags(), false, tag) })
	}
}

func (w *walk) noMember(s *Shape, code string, n *node) {
	switch closest := w.closest(s.members, n); {
	case closest == nil:
		w.refuse(code, func() string { return wrongType(s, n) })
	case w.goal == wordClosest:
		// Only the outermost union speaks for itself; the reader needs the fault at the bottom.
		w.value(closest, n)
	default:
		var lacks []string
		for _, issue := range w.walk(wordClosest, slices.Clone(w.path), closest, n).issues {
			lacks = append(lacks, strings.TrimPrefix(issue.String(), w.path.String()+": "))
		}
		w.refuse(code, func() string {
			return fmt.Sprintf("fits none of the allowed forms. For the closest: %s", strings.Join(lacks, "; "))
		})
	}
}

// closest returns, among the members of n's JSON type, the one that knows the most of its keys, and
// then the one with the fewest issues.
func (c *checker) closest(members []Member, n *node) (closest *Shape) {
	var best []int
	for _, member := range members {
		if member.shape.types()&n.typ == 0 {
			continue
		}
		var known, vague int
		s := member.shape.resolved()
		for _, field := range s.fields {
			if n.entries[field.name] != nil {
				known++
			}
		}
		if s.kind == unionKind {
			vague = 1
		}
		score := []int{-known, vague, c.walk(countIssues, nil, member.shape, n).count}
		if closest == nil || slices.Compare(score, best) < 0 {
			closest, best = member.shape, score
		}
	}
	return closest
}
