package shape

import "strings"

// A parser builds a tree. When it fails, its path is where.
type parser struct {
	scanner
	path path
}

// parse reads one JSON value. Of a repeated key, the last wins.
func parse(text string) (*node, error) {
	p := parser{scanner: scanner{text: text}}
	root, ok := p.value()
	if !ok {
		return nil, p.refusal(p.path)
	}
	if !p.atEnd() {
		return nil, p.path.refusal("json", "not valid JSON: more follows the value")
	}
	return root, nil
}

// mustParse reads JSON text that the compiler wrote.
func mustParse(text string) *node {
	root, err := parse(text)
	if err != nil {
		panic(err)
	}
	return root
}

func (p *parser) value() (*node, bool) {
	n := &node{typ: p.peekType()}
	switch n.typ {
	case arrayType:
		return n, p.open('[') && p.items(n) && p.close(']')
	case objectType:
		return n, p.open('{') && p.entries(n) && p.close('}')
	}
	return n, p.scalar(n)
}

func (p *parser) items(array *node) bool {
	for ; p.more(); array.length++ {
		p.path.push(atIndex(array.length))
		if !p.comma(array.length) {
			return false
		}
		item, ok := p.value()
		if !ok {
			return false
		}
		array.items = append(array.items, item)
		p.path.pop()
	}
	return true
}

func (p *parser) entries(object *node) bool {
	object.entries = map[string]*node{}
	for p.more() {
		if !p.comma(object.length) {
			return false
		}
		key, ok := p.string()
		if !ok {
			return false
		}
		if key = strings.Clone(key); object.entries[key] == nil {
			object.keys = append(object.keys, key)
			object.length++
		}
		p.path.push(atKey(key))
		if !p.take(':') {
			return false
		}
		if object.entries[key], ok = p.value(); !ok {
			return false
		}
		p.path.pop()
	}
	return true
}
