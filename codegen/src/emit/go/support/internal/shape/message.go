package shape

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	// maxList is the bytes that a list of names or values may take.
	maxList = 240
	// maxEcho is the characters that are shown of a caller's value.
	maxEcho = 48
)

func wrongType(s *Shape, n *node) string {
	return fmt.Sprintf("expected %s, got %s%s", noun(s), echo(n), objectAdvice(s.resolved()))
}

// objectAdvice says what an object of this shape holds, as the end of a message.
func objectAdvice(s *Shape) string {
	if len(s.fields) == 0 {
		return ""
	}
	return "; the fields are " + fieldNames(s)
}

func fieldNames(s *Shape) string {
	var names []string
	for _, field := range s.fields {
		names = append(names, quoted(field.name, '"', maxEcho))
	}
	return list(names)
}

func missing(noun string) string {
	return fmt.Sprintf("required field is missing (%s)", strings.TrimPrefix(strings.TrimPrefix(noun, "a "), "an "))
}

func unknownField(key string, s *Shape, object *node) string {
	var absent []string
	for _, field := range s.fields {
		if object.entries[field.name] == nil {
			absent = append(absent, field.name)
		}
	}
	if meant, ok := nearest(key, absent); ok {
		return fmt.Sprintf("unknown field, did you mean %s?", quoted(meant, '"', maxEcho))
	}
	if len(s.fields) == 0 {
		return "unknown field; this object takes none"
	}
	return "unknown field; the fields are " + fieldNames(s)
}

func notAmong(texts []string, open bool, n *node) string {
	allowed := choices(texts)
	if open {
		allowed += " or another string"
	}
	return fmt.Sprintf("must be %s, got %s", allowed, echo(n))
}

func mustHave(bound string, count uint64, unit string, got int) string {
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprintf("must have %s %d %s, got %d", bound, count, unit, got)
}

// noun says what a shape is, in a few words.
func noun(outer *Shape) string {
	var nouns []string
	switch s := outer.resolved(); {
	case s.kind == unionKind:
		for _, member := range s.members {
			nouns = append(nouns, briefNoun(member.shape))
		}
		slices.Sort(nouns)
		nouns = slices.Compact(nouns)
	case len(s.values.texts) > 0 && !s.open:
		nouns = []string{choices(s.values.texts)}
	default:
		nouns = []string{briefNoun(s)}
	}
	if outer.nullable {
		nouns = append(nouns, "null")
	}
	return strings.Join(nouns, " or ")
}

func briefNoun(s *Shape) string {
	switch s = s.resolved(); s.kind {
	case booleanKind:
		return "a boolean"
	case integerKind:
		return "an integer"
	case numberKind:
		return "a number"
	case stringKind, stringEnumKind:
		return "a string"
	case arrayKind, tupleKind:
		return "an array"
	case objectKind:
		return "an object"
	case enumKind:
		return choices(s.values.texts)
	case unionKind:
		return "one of the listed forms"
	}
	return "any value"
}

func choices(texts []string) string {
	if len(texts) == 1 {
		return list(texts)
	}
	return "one of " + list(texts)
}

func list(items []string) string {
	text := line(items[0], maxList/2)
	for i, item := range items[1:] {
		if len(text)+len(item) > maxList {
			return fmt.Sprintf("%s and %d more", text, len(items)-1-i)
		}
		text += ", " + item
	}
	return text
}

// echo shows a caller's value back, or for an array or an object what sort of one it is.
func echo(n *node) string {
	switch n.typ {
	case stringType:
		return quoted(n.text, '"', maxEcho)
	case arrayType:
		return "an array"
	case objectType:
		return "an object"
	}
	return line(n.text, maxEcho)
}

// quoted returns at most limit characters of text, between quotes.
func quoted(text string, quote rune, limit int) string {
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		if limit--; limit < 0 {
			out.WriteRune('…')
			break
		}
		if r == quote || r == '\\' {
			out.WriteByte('\\')
		}
		writeVisibly(&out, r)
	}
	out.WriteRune(quote)
	return out.String()
}

// line returns about limit bytes of text at most, with nothing hidden in it.
func line(text string, limit int) string {
	var out strings.Builder
	for _, r := range text {
		if out.Len() >= limit {
			out.WriteRune('…')
			break
		}
		writeVisibly(&out, r)
	}
	return out.String()
}

func writeVisibly(out *strings.Builder, r rune) {
	switch {
	case r == '\n':
		out.WriteString(`\n`)
	case r == '\r':
		out.WriteString(`\r`)
	case r == '\t':
		out.WriteString(`\t`)
	case r < 0x20, 0x7f <= r && r <= 0x9f, r == 0x200b, r == 0x200e, r == 0x200f, r == 0xfeff,
		0x2028 <= r && r <= 0x202e, 0x2060 <= r && r <= 0x206f, 0xe0000 <= r && r <= 0xe007f:
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	default:
		out.WriteRune(r)
	}
}
