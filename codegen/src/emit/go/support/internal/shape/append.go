package shape

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"
)

// isPlain marks the bytes that stand for themselves in a JSON string.
var isPlain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// quote returns the JSON text of a string.
func quote(text string) string {
	return string(appendString(nil, text))
}

// appendString writes what encoding/json does when it does not escape HTML.
func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	start := 0
	for i := 0; i < len(text); {
		if isPlain[text[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || r == '\u2028' || r == '\u2029' {
			out = appendEscape(append(out, text[start:i]...), r)
			start = i + size
		}
		i += size
	}
	return append(append(out, text[start:]...), '"')
}

func appendEscape(out []byte, r rune) []byte {
	const meanings, letters, digits = "\"\\\n\t\r\b\f", `"\ntrbf`, "0123456789abcdef"
	for i := range len(meanings) {
		if rune(meanings[i]) == r {
			return append(out, '\\', letters[i])
		}
	}
	return append(out, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}

// appendFloat writes a finite number as encoding/json does, except for a large one. That would be
// padded with zeros into an integer, which is read as exactly that.
func appendFloat(out []byte, value float64) []byte {
	switch size := math.Abs(value); {
	case size > safeLimit:
		return strconv.AppendFloat(out, value, 'e', -1, 64)
	case size == 0 || size >= 1e-6:
		return strconv.AppendFloat(out, value, 'f', -1, 64)
	}
	return append(out, bytes.Replace(strconv.AppendFloat(nil, value, 'e', -1, 64), []byte("e-0"), []byte("e-"), 1)...)
}

// appendClose ends an array or an object, in place of the comma after its last value.
func appendClose(out []byte, bracket byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		out = out[:last]
	}
	return append(out, bracket)
}
