package shape

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

type jsonType uint8

const (
	nullType jsonType = 1 << iota
	booleanType
	numberType
	stringType
	arrayType
	objectType

	everyType = ^jsonType(0)
)

// A node is a parsed value.
type node struct {
	typ jsonType
	// text is a string's value, and the JSON text of null, a boolean or a number.
	text   string
	number number
	items  []*node
	// keys are in the order that they first came in.
	keys    []string
	entries map[string]*node
}

// toAny returns the value as encoding/json would, with each number as given.
func (n *node) toAny(number func(*node) any) any {
	switch n.typ {
	case booleanType:
		return n.text == "true"
	case numberType:
		return number(n)
	case stringType:
		return n.text
	case arrayType:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = item.toAny(number)
		}
		return items
	case objectType:
		entries := make(map[string]any, len(n.entries))
		for key, value := range n.entries {
			entries[key] = value.toAny(number)
		}
		return entries
	}
	return nil
}

func asWritten(n *node) any {
	return json.Number(n.text)
}

// identity returns a text that two values share exactly when JSON Schema calls them equal.
func (n *node) identity() string {
	return string(n.appendIdentity(nil))
}

func (n *node) appendIdentity(out []byte) []byte {
	switch n.typ {
	case numberType:
		out = append(out, n.number.RatString()...)
	case stringType:
		out = strconv.AppendQuote(out, n.text)
	case arrayType:
		out = append(out, '[')
		for _, item := range n.items {
			out = item.appendIdentity(out)
		}
	case objectType:
		out = append(out, '{')
		for _, key := range slices.Sorted(maps.Keys(n.entries)) {
			out = n.entries[key].appendIdentity(strconv.AppendQuote(out, key))
		}
	default:
		out = append(out, n.text...)
	}
	return append(out, ';')
}

// literals are values from a spec.
type literals struct {
	texts []string
	types jsonType
	index map[string]int
}

func parseLiterals(texts []string) literals {
	var list literals
	for _, text := range texts {
		list.add(mustParse(text), text)
	}
	return list
}

func (l *literals) add(value *node, text string) {
	if l.index == nil {
		l.index = map[string]int{}
	}
	l.index[value.identity()] = len(l.texts)
	l.texts = append(l.texts, text)
	l.types |= value.typ
}

// find returns the text of the literal that equals n.
func (l *literals) find(n *node) (text string, ok bool) {
	if l.types&n.typ != 0 {
		if at, ok := l.index[n.identity()]; ok {
			return l.texts[at], true
		}
	}
	return "", false
}
