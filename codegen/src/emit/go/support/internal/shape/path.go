package shape

import (
	"fmt"
	"strings"

	"example.com/tools/toolspec"
)

// A path is where a value is inside another.
type path []step

// A step is an index, or a key when the index is negative.
type step struct {
	key   string
	index int
}

// maxKey is the most characters of one key that a path shows.
const maxKey = 200

var isBareKey = whole(`[[:alpha:]_]\w*`)

func atKey(key string) step { return step{key: key, index: -1} }

func atIndex(index int) step { return step{index: index} }

func (p *path) push(step step) { *p = append(*p, step) }

func (p *path) pop() { *p = (*p)[:len(*p)-1] }

// String returns a JSONPath, such as $.a[0]['b c'].
func (p path) String() string {
	var text strings.Builder
	text.WriteByte('$')
	for _, step := range p {
		switch {
		case step.index >= 0:
			fmt.Fprintf(&text, "[%d]", step.index)
		case len(step.key) <= maxKey && isBareKey(step.key):
			fmt.Fprintf(&text, ".%s", step.key)
		default:
			fmt.Fprintf(&text, "[%s]", quoted(step.key, '\'', maxKey))
		}
	}
	return text.String()
}

func (p path) issue(code, message string) toolspec.Issue {
	return toolspec.Issue{Path: p.String(), Code: code, Message: line(message, maxMessage)}
}

func (p path) refusal(code, message string) error {
	return &toolspec.Refusal{Issues: []toolspec.Issue{p.issue(code, message)}}
}

func (p path) tooDeep() error {
	return p.refusal("depth", fmt.Sprintf("nested more than %d levels deep", maxDepth))
}
