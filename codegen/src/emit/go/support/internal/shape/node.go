package shape

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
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

func (t jsonType) isContainer() bool {
	return t&(arrayType|objectType) != 0
}

// A node is a parsed value.
type node struct {
	typ jsonType
	// text is a string's value, and the JSON text of null, a boolean or a number.
	text   string
	number number
	// length counts items or keys. It is all that a reader keeps of an array or an object.
	length int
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
		return strings.Clone(n.text)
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
	return json.Number(strings.Clone(n.text))
}

// appendJSON writes the value with its keys in their order, and its numbers as they were written.
func (n *node) appendJSON(out []byte) []byte {
	switch n.typ {
	case stringType:
		return appendString(out, n.text)
	case arrayType:
		out = append(out, '[')
		for _, item := range n.items {
			out = append(item.appendJSON(out), ',')
		}
		return appendClose(out, ']')
	case objectType:
		out = append(out, '{')
		for _, key := range n.keys {
			out = append(n.entries[key].appendJSON(append(appendString(out, key), ':')), ',')
		}
		return appendClose(out, '}')
	}
	return append(out, n.text...)
}

// identity returns a text that two values share exactly when JSON Schema calls them equal.
func (n *node) identity() string {
	return string(n.appendIdentity(nil))
}

func (n *node) appendIdentity(out []byte) []byte {
	switch n.typ {
	case numberType:
		if n.number.isSafe() {
			out = strconv.AppendFloat(out, n.number.float, 'g', -1, 64)
		} else {
			out = append(out, n.number.rat().RatString()...)
		}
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
	// strings has the place in texts of each string, and others that of each other value's identity.
	strings, others map[string]int
}

func parseLiterals(texts []string) literals {
	var list literals
	for _, text := range texts {
		list.add(mustParse(text), text)
	}
	return list
}

func (l *literals) add(value *node, text string) {
	if value.typ == stringType {
		remember(&l.strings, value.text, len(l.texts))
	} else {
		remember(&l.others, value.identity(), len(l.texts))
	}
	l.texts = append(l.texts, text)
	l.types |= value.typ
}

// find returns the text of the literal that equals n.
func (l *literals) find(n *node) (text string, ok bool) {
	var at int
	if n.typ == stringType {
		at, ok = l.strings[n.text]
	} else if l.types&n.typ != 0 {
		at, ok = l.others[n.identity()]
	}
	if !ok {
		return "", false
	}
	return l.texts[at], true
}
