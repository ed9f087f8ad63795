package use

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	types "example.com/types/tools"
	"example.com/types/tools/toolspec"
)

type audit struct {
	At time.Time `json:"at,omitzero"`
}

type job struct {
	types.UpdateArgs
	audit
	Owner  string `json:"owner"`
	Tries  int    `json:",string,omitempty"`
	Secret string `json:"-"`
}

func (j job) MarshalJSON() ([]byte, error)     { return toolspec.MarshalFlat(j) }
func (j *job) UnmarshalJSON(data []byte) error { return toolspec.UnmarshalFlat(data, j) }

func TestAStructThatEmbedsOneKeepsItsOwnFields(t *testing.T) {
	const text = `{"assignee":null,"due":"2026-01-31","at":"2026-01-02T00:00:00Z","owner":"ada","Tries":"2"}`
	value := job{
		UpdateArgs: types.UpdateArgs{Assignee: toolspec.Null[string](), Due: toolspec.Ptr("2026-01-31")},
		audit:      audit{time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)},
		Owner:      "ada",
		Tries:      2,
	}
	equal(t, read[job](t, text), value)
	value.Secret = "not sent"
	equal(t, sent(t, value), text)

	before := value
	err := json.Unmarshal([]byte(` { "owner" : "bob" , "due": "soon", "Owner": "bob", "Secret": "" }`), &value)
	equal(t, paths(t, err), []string{"$.due", "$.Owner", "$.Secret"})
	equal(t, paths(t, json.Unmarshal([]byte(`[]`), &value)), []string{"$"})
	as[*json.UnmarshalTypeError](t, json.Unmarshal([]byte(`{"due": null, "owner": 1}`), &value))
	equal(t, value, before)
}

func TestEmbeddingKeepsTagsAndOtherKeysAtAnyDepth(t *testing.T) {
	flat := func(text []byte, err error) string {
		check(t, err)
		return string(text)
	}
	type queued struct {
		job
		Queue string
	}
	equal(t, flat(toolspec.MarshalFlat(&queued{Queue: "q"})), `{"due":null,"owner":"","Queue":"q"}`)
	equal(t, flat(toolspec.MarshalFlat(struct{ types.FilterAll }{})), `{"op":"all","of":[]}`)

	var open struct {
		types.CollectionsArgsOpen
		Owner string `json:"owner"`
	}
	check(t, toolspec.UnmarshalFlat([]byte(`{"owner":"ada","more":true,"id":1}`), &open))
	equal(t, open.AdditionalProperties, map[string]any{"more": true})
	equal(t, flat(toolspec.MarshalFlat(open)), `{"id":1,"more":true,"owner":"ada"}`)
}

func TestEmbeddingThatWouldLoseAFieldIsAnError(t *testing.T) {
	fails := func(want string) func([]byte, error) {
		return func(_ []byte, err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	fails(`two fields with the key "id"`)(toolspec.MarshalFlat(struct {
		types.CollectionsArgsOpen
		Own int `json:"id"`
	}{}))
	fails("cannot both be embedded")(toolspec.MarshalFlat(struct {
		types.UpdateArgs
		types.Query
	}{}))
	fails("by value")(toolspec.MarshalFlat(struct{ *types.Query }{}))
	fails("embeds no generated struct")(toolspec.MarshalFlat(audit{}))
	fails("want a struct")(toolspec.MarshalFlat((*job)(nil)))
}
