package shape

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth is the most arrays and objects that may be around a value.
const maxDepth = 120

// A scanner reads the tokens of JSON text. A method that reads one reports whether it could.
type scanner struct {
	text  string
	at    int
	depth int
	// fault is why a token could not be read, unless that is JSON's grammar.
	fault scanFault
}

type scanFault uint8

const (
	badSyntax scanFault = iota
	notUnicode
	tooManyDigits
	outOfRange
	nestedTooDeep
)

// peek returns the next byte that is not white space, or zero at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) atEnd() bool {
	return s.peek() == 0 && s.at == len(s.text)
}

// peekType returns the type of the next value, if there is one.
func (s *scanner) peekType() jsonType {
	switch s.peek() {
	case '{':
		return objectType
	case '[':
		return arrayType
	case '"':
		return stringType
	case 't', 'f':
		return booleanType
	case 'n':
		return nullType
	}
	return numberType
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) fail(fault scanFault) bool {
	s.fault = fault
	return false
}

// open reads the bracket that starts an array or an object.
func (s *scanner) open(bracket byte) bool {
	if s.depth++; s.depth > maxDepth {
		return s.fail(nestedTooDeep)
	}
	return s.take(bracket)
}

func (s *scanner) close(bracket byte) bool {
	s.depth--
	return s.take(bracket)
}

// more reports whether the array or object goes on.
func (s *scanner) more() bool {
	c := s.peek()
	return c != ']' && c != '}' && s.at < len(s.text)
}

// comma reads what comes before the item or key at index i.
func (s *scanner) comma(i int) bool {
	return i == 0 || s.take(',')
}

// key reads the key at index i of an object, and its colon.
func (s *scanner) key(i int) (key string, ok bool) {
	if s.comma(i) {
		key, ok = s.string()
	}
	return key, ok && s.take(':')
}

// scalar sets n to the next value, which is no array or object. Its text may be part of the
// scanner's, so whoever keeps it makes a copy.
func (s *scanner) scalar(n *node) (ok bool) {
	switch n.typ = s.peekType(); n.typ {
	case stringType:
		n.text, ok = s.string()
		return ok
	case numberType:
		return s.number(n)
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if strings.HasPrefix(s.text[s.at:], word) {
			n.text = word
			s.at += len(word)
			return true
		}
	}
	return false
}

// skip reads a value and keeps nothing of it.
func (s *scanner) skip() bool {
	switch s.peekType() {
	case arrayType:
		ok := s.open('[')
		for i := 0; ok && s.more(); i++ {
			ok = s.comma(i) && s.skip()
		}
		return ok && s.close(']')
	case objectType:
		ok := s.open('{')
		for i := 0; ok && s.more(); i++ {
			_, ok = s.key(i)
			ok = ok && s.skip()
		}
		return ok && s.close('}')
	}
	return s.scalar(new(node))
}

func (s *scanner) number(n *node) (ok bool) {
	start := s.at
	s.takeAny("-")
	whole := 1
	if !s.takeAny("0") {
		whole = s.digits()
	}
	if whole == 0 || s.takeAny(".") && s.digits() == 0 {
		return false
	}
	if s.takeAny("eE") {
		if s.takeAny("+-"); s.digits() == 0 {
			return false
		}
	}
	if whole > maxWholeDigits {
		return s.fail(tooManyDigits)
	}
	n.text = s.text[start:s.at]
	n.number, ok = parseNumber(n.text)
	return ok || s.fail(outOfRange)
}

// takeAny reads one of one or two bytes, with no white space before it.
func (s *scanner) takeAny(bytes string) bool {
	if s.at == len(s.text) || s.text[s.at] != bytes[0] && s.text[s.at] != bytes[len(bytes)-1] {
		return false
	}
	s.at++
	return true
}

func (s *scanner) digits() (count int) {
	start := s.at
	for s.at < len(s.text) && s.text[s.at]-'0' <= 9 {
		s.at++
	}
	return s.at - start
}

func (s *scanner) string() (text string, ok bool) {
	if !s.take('"') {
		return "", false
	}
	var (
		rest      = s.text[s.at:]
		isEscaped bool
		bits      byte
	)
	for i := 0; i < len(rest) && rest[i] >= ' '; i++ {
		switch c := rest[i]; c {
		case '"':
			s.at += i + 1
			if bits >= utf8.RuneSelf && !utf8.ValidString(rest[:i]) {
				return "", s.fail(notUnicode)
			}
			if isEscaped {
				return s.unescape(rest[:i])
			}
			return rest[:i], true
		case '\\':
			isEscaped = true
			i++
		default:
			bits |= c
		}
	}
	return "", false
}

// unescape refuses half of a surrogate pair, which encoding/json would silently replace.
func (s *scanner) unescape(text string) (string, bool) {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	var out strings.Builder
	out.Grow(len(text))
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			out.WriteString(text)
			return out.String(), true
		}
		out.WriteString(text[:at])
		if letter := strings.IndexByte(letters, text[at+1]); letter >= 0 {
			out.WriteByte(meanings[letter])
			text = text[at+2:]
			continue
		}
		var r, low rune
		if r, text = cutCodeUnit(text[at:]); r < 0 {
			return "", false
		}
		if utf16.IsSurrogate(r) {
			low, text = cutCodeUnit(text)
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return "", s.fail(notUnicode)
			}
		}
		out.WriteRune(r)
	}
}

// cutCodeUnit reads the \u escape that text starts with. The unit is negative if there is none.
func cutCodeUnit(text string) (unit rune, rest string) {
	const length = len(`\u0000`)
	if len(text) >= length && strings.HasPrefix(text, `\u`) {
		if unit, err := strconv.ParseUint(text[2:length], 16, 16); err == nil {
			return rune(unit), text[length:]
		}
	}
	return -1, text
}

// refusal says why the token at path could not be read.
func (s *scanner) refusal(path path) error {
	switch s.fault {
	case notUnicode:
		return path.refusal("json", "not valid JSON: a string is not valid Unicode")
	case tooManyDigits:
		return path.refusal("json", fmt.Sprintf("not valid JSON: a number has over %d digits before its point", maxWholeDigits))
	case outOfRange:
		return path.refusal("type", "the number is outside the range of a 64-bit double")
	case nestedTooDeep:
		return path.tooDeep()
	}
	// encoding/json stops at the same byte, and has the words for it.
	return path.refusal("json", fmt.Sprintf("not valid JSON: %v", json.Unmarshal([]byte(s.text), new(json.RawMessage))))
}
