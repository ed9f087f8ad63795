package use

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	outdated "example.com/outdated/tools"
	"example.com/outdated/tools/toolsmcp"
	"example.com/outdated/tools/toolspec"
)

// echo answers with its arguments, or fails.
type echo struct{ failure error }

func (e echo) Find(_ context.Context, args outdated.FindArgs) ([]mcp.Content, error) {
	text, _ := args.MarshalJSON()
	return toolsmcp.Text(string(text)), e.failure
}

func (echo) Route(_ context.Context, args outdated.RouteArgs) ([]mcp.Content, error) {
	text, err := args.MarshalJSON()
	return toolsmcp.Text(string(text)), err
}

func TestOldNamesAreReplacedAsInRust(t *testing.T) {
	type call struct {
		Name            string
		Arguments, Gets json.RawMessage
		OK              bool
		Paths, Renamed  []string
	}
	paths := func(listed any) (found []string) {
		for _, issue := range read[[]toolspec.Issue](t, sent(t, listed)) {
			found = append(found, issue.Path)
		}
		return found
	}
	exact := func(text []byte) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		check(t, decoder.Decode(&value))
		return value
	}
	lines, err := os.ReadFile(filepath.Join(os.Getenv("CHECKOUT"), "tests/cases/outdated/old_names.jsonl"))
	check(t, err)
	session := inMemory(t, toolsmcp.NewServer(echo{}))
	for line := range strings.Lines(string(lines)) {
		c := read[call](t, line)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.Name, Arguments: c.Arguments})
		check(t, err)
		equal(t, fmt.Sprint(paths(result.Meta["toolspec/repairs"])), fmt.Sprint(c.Renamed))
		equal(t, paths(result.Meta["toolspec/issues"]), c.Paths)
		if c.OK {
			equal(t, exact([]byte(result.Content[0].(*mcp.TextContent).Text)), exact(c.Gets))
		}
	}
}

func TestOutdatedNamesAreLogged(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	session := inMemory(t, toolsmcp.NewServer(echo{}))
	for name, arguments := range map[string]string{"find": `{"number": 1, "page": 2}`, "route": `{"region": "eu"}`} {
		_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		check(t, err)
	}
	for _, line := range []string{"deprecated tool=find field=page", "tool=find path=$.number code=renamed", "deprecated tool=route"} {
		equal(t, strings.Count(log.String(), line+"\n"), 1)
	}
}

func TestAnErrorArrivesInItsType(t *testing.T) {
	caught := func(raised error) error {
		client := toolsmcp.NewClient(inMemory(t, toolsmcp.NewServer(echo{raised})))
		_, err := client.Find(t.Context(), outdated.FindArgs{})
		return err
	}
	raised := &outdated.NoSuchTicketError{Data: outdated.NoSuchTicketData{ID: 7}}
	missing := as[*outdated.NoSuchTicketError](t, caught(fmt.Errorf("looking: %w", raised)))
	equal(t, missing.Message, "There is no such ticket.")
	equal(t, missing.Data.ID, 7)

	err := caught(&outdated.BusyError{Message: "Wait.", Data: outdated.Later{After: 3}})
	equal[outdated.Hint](t, as[*outdated.BusyError](t, err).Data, outdated.Later{After: 3})
	equal(t, err.Error(), "find: busy: Wait.")
	equal(t, as[*toolspec.ToolError](t, err).Retryable, true)

	newer := &toolspec.ToolError{Code: "no_such_ticket", Data: map[string]int{"id": 7, "since": 1}}
	equal(t, as[*outdated.NoSuchTicketError](t, caught(newer)).Data.ID, 7)
	invalid := &toolspec.ToolError{Code: "no_such_ticket", Data: map[string]any{"id": "seven"}}
	equal(t, as[*toolspec.ToolError](t, caught(invalid)), invalid)
	equal(t, as[*toolspec.ToolError](t, caught(&toolspec.ToolError{Data: t.Name})).Code, "internal")
}

func TestOnlyAServedToolKeepsItsOldNames(t *testing.T) {
	server := newServer()
	check(t, toolsmcp.RegisterWith(server, echo{}, toolsmcp.Options{Only: []string{"find"}, NullIsAbsent: true}))
	session := inMemory(t, server)
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "search", Arguments: json.RawMessage(`{"where":{"query":null}}`)})
	check(t, err)
	equal(t, result.Content, toolsmcp.Text(`{"filter":{}}`))
	equal(t, strings.Contains(officialCaller(t, session)("forward", `{}`), `unknown tool "forward"`), true)
}
