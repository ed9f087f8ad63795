// Replay replays one file of calls in each set: replay CALLS SENT SET..
//
// The script that builds it adds the map sets, with every set's parsers.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

const shownFaults = 10

type parsers struct {
	input, output func(name string, data []byte) (any, error)
	dropNulls     func(name string, data []byte) []byte
}

type issue struct {
	Path string `json:"path"`
	Code string `json:"code"`
}

// A call has Rust's answer.
type call struct {
	Name    string  `json:"name"`
	Side    string  `json:"side"`
	JSON    string  `json:"json"`
	OK      bool    `json:"ok"`
	Value   string  `json:"value"`
	Ignores bool    `json:"ignores"`
	Issues  []issue `json:"issues,omitempty"`
	Omitted int     `json:"omitted,omitempty"`

	WithoutNulls string `json:"without_nulls,omitempty"`
}

func main() {
	log.SetFlags(0)
	callsName, sentName := os.Args[1], os.Args[2]
	var count, wrong int
	for _, folder := range os.Args[3:] {
		lines, err := os.ReadFile(filepath.Join(folder, callsName))
		if err != nil {
			log.Fatal(err)
		}
		var sent bytes.Buffer
		set, before := filepath.Base(folder), wrong
		for line := range bytes.Lines(lines) {
			count++
			if err := replayLine(set, line, &sent); err != nil {
				if wrong++; wrong-before <= shownFaults {
					log.Printf("%s: %.500s\n    %.500s", set, bytes.TrimSpace(line), err.Error())
				}
			}
		}
		if err := os.WriteFile(filepath.Join(folder, sentName), sent.Bytes(), 0o666); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("Go replayed %d calls of %s; %d differ\n", count, callsName, wrong)
	if wrong > 0 || count == 0 {
		os.Exit(1)
	}
}

// replayLine says how Go differs from Rust. It writes an accepted call again, as Go marshals it.
func replayLine(set string, line []byte, sent *bytes.Buffer) error {
	var c call
	if err := json.Unmarshal(line, &c); err != nil {
		return err
	}
	parse := sets[set].input
	if c.Side == "output" {
		parse = sets[set].output
	} else if err := compareNulls(c, sets[set].dropNulls(c.Name, []byte(c.JSON))); err != nil {
		return err
	}
	value, err := parse(c.Name, []byte(c.JSON))
	switch {
	case err != nil && c.OK:
		return fmt.Errorf("refused: %w", err)
	case err != nil:
		// Which keyword of a `schema:` is blamed is up to each language's library.
		return compareIssues(c, err, set != "keywords")
	case !c.OK:
		return errors.New("accepted")
	}
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if _, err := parse(c.Name, text); err != nil && isRounded(c.JSON, text) {
		// As in Rust, the double that a `number` holds may break a rule that the integer kept.
		return nil
	}
	if checkable, ok := value.(interface{ Validate() error }); ok && c.Side == "input" {
		if err := checkable.Validate(); err != nil {
			return fmt.Errorf("read, but then not valid: %w", err)
		}
	}
	// Filling in defaults may break a rule, which sees a value before that.
	if filled, err := parse(c.Name, []byte(c.Value)); err == nil {
		if err := compareGetters(reflect.ValueOf(value), reflect.ValueOf(filled)); err != nil {
			return err
		}
	}
	c.JSON = string(text)
	return json.NewEncoder(sent).Encode(c)
}

// compareNulls holds the arguments that are left without strict mode's nulls to Rust's.
func compareNulls(c call, left []byte) error {
	var ours, theirs any
	switch text := strings.TrimSpace(c.JSON); {
	case c.WithoutNulls != "":
		if errors.Join(json.Unmarshal(left, &ours), json.Unmarshal([]byte(c.WithoutNulls), &theirs)) == nil && reflect.DeepEqual(ours, theirs) {
			return nil
		}
	case text == "null" || text == "":
		if string(left) == "{}" {
			return nil
		}
	case string(left) == c.JSON:
		return nil
	}
	return fmt.Errorf("without its nulls, it is %s", left)
}

var longInteger = regexp.MustCompile(`\d{16,}`)

// isRounded reports whether an integer that was read is not among those that are written.
func isRounded(read string, written []byte) bool {
	return slices.ContainsFunc(longInteger.FindAllString(read, -1), func(digits string) bool {
		return !bytes.Contains(written, []byte(digits))
	})
}

// compareGetters holds the defaults that are Go literals to those that Rust filled in.
func compareGetters(value, filled reflect.Value) error {
	if value.Kind() != reflect.Struct || value.Type() != filled.Type() {
		return nil
	}
	for i := range value.NumMethod() {
		if name := value.Type().Method(i).Name; strings.HasPrefix(name, "Get") {
			ours := reflect.Indirect(value.Method(i).Call(nil)[0])
			theirs := reflect.Indirect(filled.Method(i).Call(nil)[0])
			isScalar := ours.Kind() <= reflect.Float64 || ours.Kind() == reflect.String
			if isScalar && !ours.Equal(theirs) {
				return fmt.Errorf("%s gives %v, not %v", name, ours, theirs)
			}
		}
	}
	return nil
}

func compareIssues(c call, err error, withCodes bool) error {
	// Each module has a Refusal type of its own.
	var refusal struct {
		Issues  []issue
		Omitted int
	}
	if reflect.TypeOf(err).String() != "*toolspec.Refusal" {
		return fmt.Errorf("not a refusal: %w", err)
	}
	text, _ := json.Marshal(err)
	if err := json.Unmarshal(text, &refusal); err != nil {
		return err
	}
	if c.Omitted > 0 || refusal.Omitted > 0 {
		// Messages differ in length, so each language fits in another number of them.
		if len(c.Issues)+c.Omitted != len(refusal.Issues)+refusal.Omitted {
			return fmt.Errorf("another number of issues: %w", err)
		}
		return nil
	}
	// To Go's library, the members of a oneOf that too many fit have still evaluated their keys.
	failsOneOf := slices.ContainsFunc(c.Issues, func(it issue) bool { return it.Code == "oneOf" })
	distinct := func(issues []issue) map[issue]bool {
		found := map[issue]bool{}
		for _, it := range issues {
			if failsOneOf && it.Code == "unevaluatedProperties" {
				continue
			}
			if !withCodes {
				it.Code = ""
			}
			found[it] = true
		}
		return found
	}
	if !maps.Equal(distinct(c.Issues), distinct(refusal.Issues)) {
		return fmt.Errorf("other issues: %v", refusal.Issues)
	}
	return nil
}
