package shape

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	fault "github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// asRead gives the library a number as Rust's schema rules see it: exact if it was written as an
// integer of up to 64 bits, and otherwise the nearest double.
func asRead(n *node) any {
	if n.number.isExact && (n.number.fitsInt64() || n.number.large.IsUint64()) {
		return json.Number(n.number.rat().RatString())
	}
	if n.number.isSafe() {
		return n.number.float
	}
	// The library compares the decimal that a double prints as, which here may be another integer.
	return json.Number(strconv.FormatFloat(n.number.float, 'f', 1, 64))
}

// replaceMultipleOf makes the library divide as the other rules do.
func replaceMultipleOf(compiler *jsonschema.Compiler) {
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "toolspec:///multipleOf",
		Compile: func(ctx *jsonschema.CompilerContext, keywords map[string]any) (jsonschema.SchemaExt, error) {
			divisor, ok := numberOf(keywords["multipleOf"])
			if !ok {
				return nil, nil
			}
			// The empty path leads to the schema that is being compiled.
			ctx.Enqueue(nil).MultipleOf = nil
			return multipleOf{divisor}, nil
		},
	})
}

type multipleOf struct{ divisor number }

func (m multipleOf) Validate(ctx *jsonschema.ValidatorContext, value any) {
	if n, ok := numberOf(value); ok && !n.isMultipleOf(m.divisor) {
		ctx.AddError(&fault.MultipleOf{Got: n.rat(), Want: m.divisor.rat()})
	}
}

// numberOf reads back what asRead gave.
func numberOf(value any) (number, bool) {
	switch value.(type) {
	case json.Number, float64:
		return parseNumber(fmt.Sprint(value))
	}
	return number{}, false
}
