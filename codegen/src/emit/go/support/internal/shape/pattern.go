package shape

import (
	"regexp"
	"sync"
	"time"
)

// maxBacktracking is how long one match may backtrack, and how long those of one value may have
// taken before another starts.
const maxBacktracking = 2 * time.Second

// Pattern is an ECMA-262 pattern, translated by the compiler and compiled on first use.
type Pattern struct {
	source     string
	backtracks bool
	// match fails when it cannot tell.
	match func(text string) (bool, error)
}

// Linear returns a pattern that package regexp runs.
func Linear(source, translated string) Pattern {
	compile := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(translated) })
	return Pattern{source: source, match: func(text string) (bool, error) {
		compiled, err := compile()
		return err == nil && compiled.MatchString(text), err
	}}
}

// Matches is the keyword pattern.
func (s *Shape) Matches(pattern Pattern) *Shape {
	return s.with(stringType, func(w *walk, n *node) {
		if matches, known := w.match(pattern, n.text); !known {
			w.stepLimit()
		} else if !matches {
			w.refuse("pattern", func() string {
				return "must match the pattern " + line(pattern.source, maxList) + ", got " + echo(n)
			})
		}
	})
}

type matchKey struct{ source, text string }

type matchResult struct{ matches, known bool }

func (c *checker) match(pattern Pattern, text string) (matches, known bool) {
	if !pattern.backtracks {
		matches, err := pattern.match(text)
		return matches, err == nil
	}
	key := matchKey{pattern.source, text}
	result, isRepeated := c.matched[key]
	if !isRepeated && c.backtracked <= maxBacktracking {
		start := time.Now()
		matches, err := pattern.match(text)
		c.backtracked += time.Since(start)
		result = matchResult{matches, err == nil}
		remember(&c.matched, key, result)
	}
	return result.matches, result.known
}

func (w *walk) stepLimit() {
	w.record(excepted, "pattern", func() string {
		return "matching the pattern reached its step limit; send a shorter string"
	})
}
