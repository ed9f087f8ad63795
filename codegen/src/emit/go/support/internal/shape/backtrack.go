package shape

import (
	"sync"

	"github.com/dlclark/regexp2"
)

// Backtracking returns a pattern that package regexp cannot run, such as one with lookaround.
func Backtracking(source, translated string) Pattern {
	compile := sync.OnceValues(func() (*regexp2.Regexp, error) {
		compiled, err := regexp2.Compile(translated, regexp2.None)
		if err == nil {
			compiled.MatchTimeout = maxBacktracking
		}
		return compiled, err
	})
	return Pattern{source: source, backtracks: true, match: func(text string) (bool, error) {
		compiled, err := compile()
		if err != nil {
			return false, err
		}
		return compiled.MatchString(text)
	}}
}
