package use

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	traps "example.com/traps/tools"
	trapspec "example.com/traps/tools/toolspec"
	types "example.com/types/tools"
	"example.com/types/tools/toolspec"
)

func paths(t *testing.T, err error) (paths []string) {
	t.Helper()
	for _, issue := range as[*toolspec.Refusal](t, err).Issues {
		paths = append(paths, issue.Path)
	}
	return paths
}

func TestWhatWasNotSetIsNotSent(t *testing.T) {
	var args types.QueryArgs
	equal(t, sent(t, args), `{}`)
	equal(t, args.GetPageSize(), 20)
	args.PageSize = toolspec.Ptr[int64](20)
	equal(t, sent(t, &args), `{"pageSize":20}`)
}

func TestAbsentNullAndZeroAreApart(t *testing.T) {
	for text, assignee := range map[string]toolspec.Patch[string]{
		`{"due":null}`:                 {},
		`{"assignee":null,"due":null}`: toolspec.Null[string](),
		`{"assignee":"","due":null}`:   toolspec.Set(""),
	} {
		args := types.UpdateArgs{Assignee: assignee}
		equal(t, sent(t, args), text)
		equal(t, read[types.UpdateArgs](t, text), args)
	}
	equal(t, sent(t, types.CollectionsArgs{Tags: []any{}}), `{"tags":[]}`)
	equal(t, sent(t, types.FilterAll{}), `{"op":"all","of":[]}`)
}

func TestADefaultIsTypedAndNeverShared(t *testing.T) {
	var args traps.DefaultsArgs
	equal(t, args.GetPage(), traps.Page{After: toolspec.Ptr("x")})
	equal(t, args.GetPage().GetSize(), 20)
	args.GetPages()[0].After = toolspec.Ptr("changed")
	equal(t, args.GetPages(), []traps.Page{{}})
}

func TestAUnionIsSwitchedOnAndItsTagIsSupplied(t *testing.T) {
	const text = `{"op":"not","of":{"op":"eq","field":"a","value":null}}`
	filter := types.FilterNot{Of: types.FilterEq{Field: "a"}}
	equal(t, sent(t, filter), text)
	equal(t, sent(t, types.FilterNot{Of: &types.FilterEq{Field: "a"}}), text)

	parsed, err := types.ParseFilter([]byte(text))
	check(t, err)
	equal[types.Filter](t, parsed, filter)

	switch to := read[types.UnionsArgs](t, `{"to":["a"]}`).To.(type) {
	case types.UnionsArgsToArray:
		equal(t, []string(to), []string{"a"})
	default:
		t.Fatalf("got a %T", to)
	}
}

func TestValidateChecksWhatWasBuiltInCode(t *testing.T) {
	check(t, types.Slug("a-1").Validate())
	equal(t, paths(t, types.Slug("A").Validate()), []string{"$"})
	args := types.QueryArgs{PageSize: toolspec.Ptr[int64](0), Where: types.FilterNot{}}
	equal(t, paths(t, args.Validate()), []string{"$.pageSize", "$.where.of"})
	equal(t, paths(t, types.ValidateFilter(nil)), []string{"$"})
	equal(t, paths(t, types.NumbersArgs{Price: toolspec.Ptr(math.NaN())}.Validate()), []string{"$.price"})
	equal(t, paths(t, types.FilterEq{Value: make(chan int)}.Validate()), []string{"$.value"})

	cycle := &types.FilterNot{}
	cycle.Of = cycle
	equal(t, as[*toolspec.Refusal](t, cycle.Validate()).Issues[0].Code, "depth")
}

func TestUnmarshallingIsStrictAndReplacesTheValueOnlyIfItSucceeds(t *testing.T) {
	args := types.QueryArgs{Cursor: toolspec.Ptr("old")}
	err := json.Unmarshal([]byte(`{"cursor": "new", "PageSize": 1}`), &args)
	equal(t, err.Error(), `$.PageSize: unknown field, did you mean "pageSize"?`)
	equal(t, *args.Cursor, "old")
	check(t, json.Unmarshal([]byte(`{"pageSize": 1e1}`), &args))
	equal(t, args, types.QueryArgs{PageSize: toolspec.Ptr[int64](10)})

	for _, text := range []string{``, `{`, `{} {}`, `{"cursor": "\ud800"}`, "{\"cursor\": \"\xff\"}", `{"a" 1}`, `{1: 1}`} {
		_, err := types.ParseArgs("query", []byte(text))
		equal(t, as[*toolspec.Refusal](t, err).Issues[0].Code, "json")
	}
	_, err = types.ParseArgs("qurey", []byte(`{}`))
	equal(t, errors.Is(err, toolspec.ErrUnknownTool), true)
}

func TestANamedTypeWorksInsideATeamsOwn(t *testing.T) {
	type job struct {
		Slug  types.Slug  `json:"slug"`
		Query types.Query `json:"query"`
	}
	const text = `{"slug":"a","query":{"pageSize":1}}`
	equal(t, sent(t, read[job](t, text)), text)
	equal(t, paths(t, json.Unmarshal([]byte(`{"query": {"cursor": null}}`), new(job))), []string{"$.cursor"})
}

func TestBigIntegersKeepEveryDigit(t *testing.T) {
	const text = `{"op":"eq","field":"","value":[9007199254740993]}`
	filter := read[types.FilterEq](t, text)
	equal[any](t, filter.Value, []any{json.Number("9007199254740993")})
	equal(t, sent(t, filter), text)
	equal(t, *read[types.NumbersArgs](t, `{"count":9223372036854775807}`).Count, math.MaxInt64)
}

func TestAPatternThatBacktracksIsStopped(t *testing.T) {
	message := func(args traps.PatternsArgs) string {
		return as[*trapspec.Refusal](t, args.Validate()).Issues[0].Message
	}
	stopped := message(traps.PatternsArgs{Backtracking: toolspec.Ptr(strings.Repeat("a", 80) + "!")})
	equal(t, strings.Contains(stopped, "step limit"), true)
	refused := message(traps.PatternsArgs{Linear: toolspec.Ptr(strings.Repeat("a", 100_000) + "!")})
	equal(t, strings.HasPrefix(refused, "must match the pattern"), true)
}

func TestOnlyAToolsInputIsReadFromNull(t *testing.T) {
	equal(t, read[types.QueryArgs](t, `null`), types.QueryArgs{})
	equal(t, paths(t, json.Unmarshal([]byte(`null`), new(types.UpdateArgs))), []string{"$.due"})
	equal(t, paths(t, json.Unmarshal([]byte(`null`), new(types.Paging))), []string{"$"})
}

func TestANameFromTheSpecsGoesBeforeAFunctionOfThePackage(t *testing.T) {
	equal(t, traps.DefinitionsJSON, "json")
}

func TestOfARepeatedKeyTheLastWins(t *testing.T) {
	args := read[types.QueryArgs](t, `{"pageSize":0,"where":{"op":"eq","of":{"op":"eq","field":"a","value":1},"op":"not"},"pageSize":1}`)
	equal(t, sent(t, args), `{"pageSize":1,"where":{"op":"not","of":{"op":"eq","field":"a","value":1}}}`)
	equal(t, sent(t, read[types.CollectionsArgs](t, `{"labels":{"a":"1","b":"2","a":"3"}}`)), `{"labels":{"a":"3","b":"2"}}`)
}

func TestTagsMayComeLastAtEveryLevel(t *testing.T) {
	nested := func(depth int) []byte {
		return []byte(strings.Repeat(`{"of":`, depth-1) + `{"field":"a","value":1,"op":"eq"}` + strings.Repeat(`,"op":"not"}`, depth-1))
	}
	filter, err := types.ParseFilter(nested(120))
	check(t, err)
	equal(t, strings.Count(sent(t, filter), `"not"`), 119)
	_, err = types.ParseFilter(nested(121))
	equal(t, as[*toolspec.Refusal](t, err).Issues[0].Code, "depth")
}

func TestScalarsAreWrittenAndReadAsByEncodingJSON(t *testing.T) {
	for _, text := range []string{"", "\"\\/\b\f\n\r\t\x00\x1f\x7f", "<é\u2028\u2029\ufffd😀>", "\xff\xc3"} {
		written := sent(t, types.FilterEq{Field: text})
		equal(t, written, `{"op":"eq","field":`+sent(t, text)+`,"value":null}`)
		equal(t, read[types.FilterEq](t, written).Field, read[string](t, sent(t, text)))
	}
	equal(t, read[types.FilterEq](t, `{"op":"\u0065q","fi\u0065ld":"\ud83d\uDE00\/","value":0}`).Field, "😀/")
	for _, number := range []float64{0, -1.5, 1e-6, 1e-7, 1e-10, 5e-324, 1 << 53, 1e300} {
		equal(t, sent(t, types.NumbersArgs{Price: &number}), `{"price":`+sent(t, number)+`}`)
	}
}
