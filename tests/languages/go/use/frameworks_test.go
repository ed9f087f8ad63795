package use

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	mark3client "github.com/mark3labs/mcp-go/client"
	mark3 "github.com/mark3labs/mcp-go/mcp"
	mark3server "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	types "example.com/types/tools"
	"example.com/types/tools/toolsmcp"
	"example.com/types/tools/toolspec"
)

// recorder handles two of the tools of types, and keeps the arguments that reach it.
type recorder struct{ got chan any }

func newRecorder() recorder { return recorder{make(chan any, 1)} }

func (r recorder) Query(_ context.Context, args types.QueryArgs) ([]mcp.Content, error) {
	r.got <- args
	return toolsmcp.Text("done"), nil
}

func (r recorder) Update(_ context.Context, args types.UpdateArgs) ([]mcp.Content, error) {
	r.got <- args
	return toolsmcp.Text("done"), nil
}

// A caller makes a call, with no arguments if the text is empty, and returns the text of a failure.
type caller func(name, arguments string) (failure string)

func (r recorder) gets(t *testing.T, call caller, name, arguments string, want any) {
	t.Helper()
	equal(t, call(name, arguments), "")
	equal(t, <-r.got, want)
}

func (r recorder) isSpared(t *testing.T, call caller, name, arguments, reason string) {
	t.Helper()
	if failure := call(name, arguments); !strings.Contains(failure, reason) || len(r.got) > 0 {
		t.Fatalf("%s: got %q and %d calls, want %q and none", arguments, failure, len(r.got), reason)
	}
}

// script is what every way of serving the tool query must do.
func (r recorder) script(t *testing.T, call caller) {
	t.Helper()
	r.gets(t, call, "query", "", types.QueryArgs{})
	r.gets(t, call, "query", `null`, types.QueryArgs{})
	r.gets(t, call, "query", `{"pageSize": 5, "where": {"field": "a", "value": null, "op": "eq"}}`,
		types.QueryArgs{PageSize: toolspec.Ptr[int64](5), Where: types.FilterEq{Field: "a"}})
	r.isSpared(t, call, "query", `{"pageSize": 101}`, "pageSize")
	r.isSpared(t, call, "query", `{"PageSize": 1}`, "PageSize")
	r.isSpared(t, call, "query", `{"where": {"op": "all", "of": []}}`, "where")
}

func (r recorder) strictScript(t *testing.T, call caller) {
	t.Helper()
	r.gets(t, call, "query", `{"cursor": null, "pageSize": null, "where": {"op": "eq", "field": "a", "value": null}}`,
		types.QueryArgs{Where: types.FilterEq{Field: "a"}})
	r.gets(t, call, "update", `{"assignee": null, "due": null}`, types.UpdateArgs{Assignee: toolspec.Null[string]()})
	r.isSpared(t, call, "query", `{"cursor": null, "pageSize": 0}`, "$.pageSize")
	r.isSpared(t, call, "query", `{"where": {"op": "not", "of": null}}`, "$.where.of")
}

func rawArguments(text string) any {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}

func officialCaller(t *testing.T, session *mcp.ClientSession) caller {
	return func(name, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: rawArguments(arguments)})
		if err != nil {
			return err.Error()
		} else if result.IsError {
			return result.Content[0].(*mcp.TextContent).Text
		}
		return ""
	}
}

// mark3Caller connects the client of mcp-go to a server of the test's own.
func mark3Caller(t *testing.T, server *httptest.Server) caller {
	t.Cleanup(server.Close)
	client, err := mark3client.NewStreamableHttpClient(server.URL)
	check(t, err)
	t.Cleanup(func() { _ = client.Close() })
	_, err = client.Initialize(t.Context(), mark3.InitializeRequest{})
	check(t, err)
	return func(name, arguments string) string {
		result, err := client.CallTool(t.Context(), mark3.CallToolRequest{Params: mark3.CallToolParams{Name: name, Arguments: rawArguments(arguments)}})
		if err != nil {
			return err.Error()
		} else if result.IsError {
			return result.Content[0].(mark3.TextContent).Text
		}
		return ""
	}
}

// shown returns the names of the listed tools, having held each to what is published.
func shown(t *testing.T, session *mcp.ClientSession) (names []string) {
	t.Helper()
	type definition struct {
		Name, Description string
		InputSchema       map[string]any
	}
	published := read[struct{ Tools []definition }](t, fileOf(t, "types", "generated/tools.json")).Tools
	for tool, err := range session.Tools(t.Context(), nil) {
		check(t, err)
		at := slices.IndexFunc(published, func(it definition) bool { return it.Name == tool.Name })
		listed := read[definition](t, sent(t, tool))
		// mcp-go adds these where a schema has none, which changes no verdict.
		for key, empty := range map[string]string{"required": "[]", "properties": "{}"} {
			if published[at].InputSchema[key] == nil && sent(t, listed.InputSchema[key]) == empty {
				delete(listed.InputSchema, key)
			}
		}
		equal(t, listed, published[at])
		names = append(names, tool.Name)
	}
	return names
}

// mark3Tools is the manual's way to describe the tools to mcp-go.
func mark3Tools(t *testing.T) map[string]mark3.Tool {
	tools := map[string]mark3.Tool{}
	for _, tool := range read[[]mark3.Tool](t, string(types.DefinitionsJSON())) {
		tools[tool.Name] = tool
	}
	return tools
}

func TestATypedHandlerOfMcpGo(t *testing.T) {
	r, server := newRecorder(), mark3server.NewMCPServer("team", "1")
	server.AddTool(mark3Tools(t)["query"], mark3.NewTypedToolHandler(
		func(_ context.Context, _ mark3.CallToolRequest, args types.QueryArgs) (*mark3.CallToolResult, error) {
			r.got <- args
			return mark3.NewToolResultText("done"), nil
		}))
	served := httptest.NewServer(mark3server.NewStreamableHTTPServer(server))
	call := mark3Caller(t, served)
	equal(t, shown(t, connect(t, &mcp.StreamableClientTransport{Endpoint: served.URL}, "")), []string{"query"})
	r.script(t, call)
	r.isSpared(t, call, "query", `{"cursor": null}`, "$.cursor")
}

func TestEveryToolInMcpGo(t *testing.T) {
	r, server := newRecorder(), mark3server.NewMCPServer("team", "1")
	for name, tool := range mark3Tools(t) {
		server.AddTool(tool, func(_ context.Context, request mark3.CallToolRequest) (*mark3.CallToolResult, error) {
			args, err := types.ParseArgs(name, types.DropNulls(name, request.Params.RawArguments))
			if err != nil {
				return mark3.NewToolResultError(err.Error()), nil
			}
			r.got <- args
			return mark3.NewToolResultText("done"), nil
		})
	}
	served := httptest.NewServer(mark3server.NewStreamableHTTPServer(server))
	call := mark3Caller(t, served)
	equal(t, len(shown(t, connect(t, &mcp.StreamableClientTransport{Endpoint: served.URL}, ""))), len(toolsmcp.Definitions()))
	r.script(t, call)
	r.strictScript(t, call)
	// A union at the root is shown to a strict model as one object with every member's fields.
	r.gets(t, call, "write", `{"method": "update", "title": null, "number": 9007199254740993}`, types.WriteUpdate{Number: 1<<53 + 1})
}

func TestATypedHandlerOfTheOfficialSDK(t *testing.T) {
	r, server := newRecorder(), newServer()
	definitions := toolsmcp.Definitions()
	query := definitions[slices.IndexFunc(definitions, func(it *mcp.Tool) bool { return it.Name == "query" })]
	mcp.AddTool(server, query, func(_ context.Context, _ *mcp.CallToolRequest, args types.QueryArgs) (*mcp.CallToolResult, any, error) {
		// The SDK fills in defaults.
		if args.GetPageSize() == 20 {
			args.PageSize = nil
		}
		r.got <- args
		return nil, nil, nil
	})
	session := inMemory(t, server)
	equal(t, shown(t, session), []string{"query"})
	r.script(t, officialCaller(t, session))
}

func TestASchemaFromReflectionHasNoFieldForTheOtherKeys(t *testing.T) {
	server := newServer()
	mcp.AddTool(server, &mcp.Tool{Name: "open"}, func(context.Context, *mcp.CallToolRequest, types.CollectionsArgsOpen) (*mcp.CallToolResult, any, error) {
		return nil, nil, nil
	})
	listed, err := inMemory(t, server).ListTools(t.Context(), nil)
	check(t, err)
	equal(t, sent(t, listed.Tools[0].InputSchema.(map[string]any)["properties"]), `{"id":{"type":"integer"}}`)
}

func TestSomeToolsAreServed(t *testing.T) {
	r, server := newRecorder(), newServer()
	check(t, toolsmcp.RegisterWith(server, r, toolsmcp.Options{}))
	session := inMemory(t, server)
	equal(t, shown(t, session), []string{"query", "update"})
	call := officialCaller(t, session)
	r.script(t, call)
	r.isSpared(t, call, "query", `{"cursor": null}`, "$.cursor")

	server = newServer()
	check(t, toolsmcp.RegisterWith(server, &r, toolsmcp.Options{Only: []string{"query"}}))
	session = inMemory(t, server)
	equal(t, shown(t, session), []string{"query"})
	r.isSpared(t, officialCaller(t, session), "update", `{"due": null}`, "unknown tool")
}

func TestOurServerTakesStrictNullsFromTheClientOfMcpGo(t *testing.T) {
	r, server := newRecorder(), newServer()
	check(t, toolsmcp.RegisterWith(server, r, toolsmcp.Options{NullIsAbsent: true}))
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	call := mark3Caller(t, httptest.NewServer(handler))
	r.script(t, call)
	r.strictScript(t, call)
}

type mistyped struct{ recorder }

func (mistyped) Update(context.Context, *types.UpdateArgs) ([]mcp.Content, error) { return nil, nil }

type byPointer struct{ recorder }

func (*byPointer) Write(context.Context, types.WriteArgs) ([]mcp.Content, error) { return nil, nil }

func TestAMistakenHandlerAddsNoTool(t *testing.T) {
	server := newServer()
	for want, err := range map[string]error{
		"which is not Handler.Update": toolsmcp.RegisterWith(server, mistyped{}, toolsmcp.Options{}),
		"pass a pointer":              toolsmcp.RegisterWith(server, byPointer{}, toolsmcp.Options{}),
		"has no method of Handler":    toolsmcp.RegisterWith(server, struct{}{}, toolsmcp.Options{}),
		"is nil":                      toolsmcp.RegisterWith(server, nil, toolsmcp.Options{}),
		"has no method Write":         toolsmcp.RegisterWith(server, recorder{}, toolsmcp.Options{Only: []string{"query", "write"}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	err := toolsmcp.RegisterWith(server, recorder{}, toolsmcp.Options{Only: []string{"qurey"}})
	equal(t, errors.Is(err, toolspec.ErrUnknownTool), true)
	equal(t, shown(t, inMemory(t, server)), nil)
}
