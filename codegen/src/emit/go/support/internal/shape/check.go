package shape

import (
	"fmt"
	"time"

	"example.com/tools/toolspec"
)

// The bounds on a refusal, which keep its text under 4 KB.
const (
	maxIssues  = 20
	maxText    = 3700
	maxMessage = 700
)

// A checker checks the values of one tree.
type checker struct {
	side side
	// chosen keeps recursive unions from taking exponential time.
	chosen map[occasion]chosen
	// backtracked is the time spent on patterns that backtrack.
	backtracked time.Duration
	// matched has the results of those patterns, so that a second pass spends none of it again.
	matched map[matchKey]matchResult
}

// Verdicts are ordered from the best to the worst.
type verdict uint8

const (
	accepted verdict = iota
	// excepted is refused by a stated exception, though the schema may well accept it.
	excepted
	refused
)

// A goal is what a walk is to find out.
type goal uint8

const (
	verdictOnly goal = iota
	countIssues
	// wordClosest is what the closest member of a union lacks.
	wordClosest
	wordAll
)

// A walk is one pass over a value.
type walk struct {
	*checker
	goal    goal
	path    path
	verdict verdict
	issues  []toolspec.Issue
	// count includes the issues that were not worded.
	count int
}

func newChecker(side side) *checker {
	return &checker{side: side}
}

// remember makes the map on first use, since most values never need one.
func remember[K comparable, V any](memory *map[K]V, key K, value V) {
	if *memory == nil {
		*memory = map[K]V{}
	}
	(*memory)[key] = value
}

// check parses text and walks all of it.
func (c *checker) check(s *Shape, text string) (*node, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	w := c.walk(wordAll, nil, s, root)
	if w.count == 0 {
		return root, nil
	}
	var listed, length int
	for ; listed < len(w.issues); listed++ {
		if length += len(w.issues[listed].String()) + len("- \n"); length > maxText {
			break
		}
	}
	return nil, &toolspec.Refusal{Issues: w.issues[:listed], Omitted: w.count - listed}
}

func (c *checker) walk(goal goal, from path, s *Shape, n *node) *walk {
	w := &walk{checker: c, goal: goal, path: from}
	w.value(s, n)
	return w
}

func (w *walk) value(outer *Shape, n *node) {
	if outer.nullable && n.typ == nullType {
		return
	}
	if w.structure(outer, n) {
		w.rules(outer, n)
	}
}

// rules applies those of s, and of each shape that it refers to.
func (w *walk) rules(s *Shape, n *node) {
	for ; s != nil; s = s.referred() {
		for _, rule := range s.rules {
			if rule.types&n.typ != 0 && !w.isDone() {
				rule.check(w, n)
			}
		}
	}
}

// structure checks all but the rules, and reports whether n is of a sort that they apply to.
func (w *walk) structure(outer *Shape, n *node) bool {
	switch s := outer.resolved(); {
	case s.kind == stringEnumKind || s.kind == enumKind:
		return s.open && n.typ == stringType || w.among(&s.values, s.open, n)
	case s.kind == unionKind:
		w.union(s, n)
	case s.types()&n.typ == 0, s.kind == integerKind && !n.number.isInteger():
		w.refuse("type", func() string { return wrongType(outer, n) })
		return false
	case s.kind == integerKind && !n.number.fitsInt64():
		w.record(excepted, "type", func() string {
			return "must be an integer that fits in 64 signed bits, got " + echo(n)
		})
	case s.kind == arrayKind:
		for i, item := range n.items {
			w.inside(atIndex(i), s.inner, item)
		}
	case s.kind == tupleKind:
		w.tuple(s.items, n.items)
	case s.kind == objectKind:
		w.object(s, n)
	}
	return true
}

// types returns the JSON types of which the shape may accept a value.
func (s *Shape) types() jsonType {
	var types jsonType
	if s.nullable {
		types = nullType
	}
	switch s = s.resolved(); s.kind {
	case booleanKind:
		return types | booleanType
	case integerKind, numberKind:
		return types | numberType
	case stringKind:
		return types | stringType
	case arrayKind, tupleKind:
		return types | arrayType
	case objectKind:
		return types | objectType
	case stringEnumKind, enumKind:
		if s.open {
			types |= stringType
		}
		return types | s.values.types
	}
	return everyType
}

func (w *walk) tuple(shapes []*Shape, items []*node) {
	for i := range min(len(shapes), len(items)) {
		w.inside(atIndex(i), shapes[i], items[i])
	}
	message := func() string {
		return fmt.Sprintf("must have exactly %d items, got %d", len(shapes), len(items))
	}
	if len(items) < len(shapes) {
		w.refuse("minItems", message)
	} else if len(items) > len(shapes) {
		w.refuse("maxItems", message)
	}
}

func (w *walk) object(s *Shape, n *node) {
	for _, key := range n.keys {
		switch field := s.byName[key]; {
		case w.isDone():
			return
		case field != nil:
			w.inside(atKey(key), field.shape, n.entries[key])
		case s.inner != nil:
			w.inside(atKey(key), s.inner, n.entries[key])
		case s.closed || w.side == input:
			w.refuseKey(key, "additionalProperties", func() string { return unknownField(key, s, n) })
		}
	}
	for _, field := range s.fields {
		if field.required && n.entries[field.name] == nil {
			w.refuseKey(field.name, "required", func() string { return missing(noun(field.shape)) })
		}
	}
}

func (w *walk) among(values *literals, open bool, n *node) bool {
	_, found := values.find(n)
	if !found {
		code := "enum"
		if len(values.texts) == 1 && !open {
			code = "const"
		}
		w.refuse(code, func() string { return notAmong(values.texts, open, n) })
	}
	return found
}

func (w *walk) inside(step step, s *Shape, n *node) {
	if !w.isDone() {
		w.path.push(step)
		w.value(s, n)
		w.path.pop()
	}
}

func (w *walk) refuseKey(key, code string, message func() string) {
	w.path.push(atKey(key))
	w.refuse(code, message)
	w.path.pop()
}

func (w *walk) refuse(code string, message func() string) {
	w.record(refused, code, message)
}

func (w *walk) record(verdict verdict, code string, message func() string) {
	w.verdict = max(w.verdict, verdict)
	w.count++
	if w.hasRoom() {
		w.issues = append(w.issues, w.path.issue(code, message()))
	}
}

// hasRoom reports whether another issue would be worded.
func (w *walk) hasRoom() bool {
	return w.goal == wordAll && len(w.issues) < maxIssues || w.goal == wordClosest && len(w.issues) < 3
}

// isDone reports whether the walk knows all that it was asked.
func (w *walk) isDone() bool {
	return w.goal == verdictOnly && w.verdict == refused
}
