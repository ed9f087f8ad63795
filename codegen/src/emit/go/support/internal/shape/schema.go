package shape

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	fault "github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// uncheckedFormats are those that the library would enforce, and the other languages do not.
var uncheckedFormats = []string{
	"iri", "iri-reference", "json-pointer", "period", "relative-json-pointer", "semver", "uri-template",
}

var errFormat = errors.New("not in this format")

// Satisfies adds a JSON Schema 2020-12 document, with the translation of each pattern in it.
func (s *Shape) Satisfies(document string, patterns ...Pattern) *Shape {
	schema := sync.OnceValue(func() *jsonschema.Schema { return compile(document, patterns) })
	return s.with(everyType, func(w *walk, n *node) {
		defer func() {
			if cause := recover(); cause == (undecided{}) {
				w.stepLimit()
			} else if cause != nil {
				panic(cause)
			}
		}()
		var failure *jsonschema.ValidationError
		if !errors.As(schema().Validate(n.toAny(asRead)), &failure) {
			return
		}
		depth := len(w.path)
		for _, violation := range violations(failure) {
			w.path = append(w.path, violation.path(n)...)
			w.refuse(violation.code, violation.message)
			w.path = w.path[:depth]
		}
	})
}

// asRead gives the library the number that the other rules see, which the text may not be.
func asRead(n *node) any {
	if n.number.IsInt() && n.number.Num().BitLen() <= 64 {
		return json.Number(n.number.RatString())
	}
	return n.number.float()
}

func compile(document string, patterns []Pattern) *jsonschema.Schema {
	const location = "toolspec:///rule"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		if at := slices.IndexFunc(patterns, func(p Pattern) bool { return p.source == source }); at >= 0 {
			return libraryPattern(patterns[at]), nil
		}
		// The library asks about values in the format regex too, which is not enforced.
		return libraryPattern(Linear(source, source)), nil
	})
	compiler.AssertFormat()
	for _, name := range uncheckedFormats {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	for name, format := range formats {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(value any) error {
			if text, ok := value.(string); ok && !format.accepts(text) {
				return errFormat
			}
			return nil
		}})
	}
	if err := compiler.AddResource(location, mustParse(document).toAny(asRead)); err != nil {
		panic(err)
	}
	return compiler.MustCompile(location)
}

type libraryPattern Pattern

// undecided unwinds the library, which would take any answer as certain and might then accept.
type undecided struct{}

func (p libraryPattern) String() string { return p.source }

func (p libraryPattern) MatchString(text string) bool {
	matches, err := p.match(text)
	if err != nil {
		panic(undecided{})
	}
	return matches
}

// A violation is one way in which a value breaks a document.
type violation struct {
	// location leads to the value, or to the missing or unknown key.
	location []string
	code     string
	message  func() string
}

// violations flattens the library's tree of errors, in an order that does not vary.
func violations(failure *jsonschema.ValidationError) []violation {
	all := flatten(nil, failure)
	slices.SortStableFunc(all, func(a, b violation) int { return slices.Compare(a.location, b.location) })
	return all
}

func flatten(all []violation, failure *jsonschema.ValidationError) []violation {
	at := failure.InstanceLocation
	atKeys := func(keys []string, code, message string) []violation {
		for _, key := range keys {
			all = append(all, violation{append(slices.Clip(at), key), code, func() string { return message }})
		}
		return all
	}
	switch failed := failure.ErrorKind.(type) {
	case *fault.Schema, *fault.Group, *fault.Reference, *fault.AllOf:
		for _, cause := range failure.Causes {
			all = flatten(all, cause)
		}
		return all
	case *fault.Required:
		return atKeys(failed.Missing, "required", "required field is missing")
	case *fault.DependentRequired:
		return atKeys(failed.Missing, "dependentRequired", "required field is missing")
	case *fault.AdditionalProperties:
		return atKeys(failed.Properties, "additionalProperties", "unknown field")
	case *fault.PropertyNames:
		return atKeys([]string{failed.Property}, "propertyNames", "the key is not allowed")
	case *fault.FalseSchema:
		code := "not"
		if strings.HasSuffix(failure.SchemaURL, "/unevaluatedProperties") {
			code = "unevaluatedProperties"
		}
		return append(all, violation{at, code, func() string { return "is not allowed here" }})
	}
	code := "not"
	if keywords := failure.ErrorKind.KeywordPath(); len(keywords) > 0 {
		code = keywords[0]
	}
	return append(all, violation{at, code, func() string { return describe(failure) }})
}

// describe words a failure, and for a union what each alternative lacks.
func describe(failure *jsonschema.ValidationError) string {
	alone := jsonschema.ValidationError{ErrorKind: failure.ErrorKind}
	message := alone.DetailedOutput().Error.String()
	var lacks []string
	for _, cause := range failure.Causes[:min(len(failure.Causes), 3)] {
		first := violations(cause)[0]
		place := first.location[min(len(failure.InstanceLocation), len(first.location)):]
		lacks = append(lacks, strings.TrimPrefix(strings.Join(place, "/")+": "+first.message(), ": "))
	}
	if len(lacks) > 0 {
		message += ": " + strings.Join(lacks, "; or ")
	}
	return line(message, maxList)
}

// path tells the location's indexes from its keys by the value.
func (v violation) path(n *node) (steps path) {
	for _, part := range v.location {
		if index, err := strconv.Atoi(part); err == nil && n != nil && uint(index) < uint(len(n.items)) {
			steps.push(atIndex(index))
			n = n.items[index]
			continue
		}
		steps.push(atKey(part))
		if n != nil {
			n = n.entries[part]
		}
	}
	return steps
}
