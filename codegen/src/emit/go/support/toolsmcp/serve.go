package toolsmcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	tools "example.com/tools"
	"example.com/tools/internal/shape"
	"example.com/tools/toolspec"
)

// Definitions returns a new copy of every tool's entry in tools/list.
func Definitions() []*mcp.Tool {
	var definitions []*mcp.Tool
	published := definitionsJSON()
	decoder := json.NewDecoder(bytes.NewReader(published))
	decoder.UseNumber()
	// The schemas stay text, which keeps their fields in order.
	var schemas []struct{ InputSchema, OutputSchema json.RawMessage }
	if err := errors.Join(decoder.Decode(&definitions), json.Unmarshal(published, &schemas)); err != nil {
		panic(err)
	}
	for i, definition := range definitions {
		definition.InputSchema = schemas[i].InputSchema
		if schemas[i].OutputSchema != nil {
			definition.OutputSchema = schemas[i].OutputSchema
		}
	}
	return definitions
}

// Text returns content that is one text, for a tool with no output schema.
func Text(text string) []mcp.Content {
	return []mcp.Content{&mcp.TextContent{Text: text}}
}

type requestKey struct{}

// Request returns the request that a [Handler] was given ctx for, with its session, progress token
// and bearer token. For any other context it returns nil.
func Request(ctx context.Context) *mcp.CallToolRequest {
	request, _ := ctx.Value(requestKey{}).(*mcp.CallToolRequest)
	return request
}

// A route leads a tool's calls to its handler.
type route struct {
	name   string
	method string
	// bind makes a handle of the handler's method, or returns nil if that has another signature.
	bind      func(method any) handle
	timeoutMs int64
	scopes    []string
	outdated  shape.Outdated

	handle       handle
	nullIsAbsent bool
}

// A handle runs the handler of the tool called name.
type handle func(ctx context.Context, name string, args any) (*mcp.CallToolResult, error)

func withContent[Args any](method any) handle {
	handler, ok := method.(func(context.Context, Args) ([]mcp.Content, error))
	if !ok {
		return nil
	}
	return func(ctx context.Context, _ string, args any) (*mcp.CallToolResult, error) {
		content, err := handler(ctx, args.(Args))
		return &mcp.CallToolResult{Content: content}, err
	}
}

func withOutput[Args any, Output json.Marshaler](method any) handle {
	handler, ok := method.(func(context.Context, Args) (Output, error))
	if !ok {
		return nil
	}
	return func(ctx context.Context, name string, args any) (*mcp.CallToolResult, error) {
		output, err := handler(ctx, args.(Args))
		if err != nil {
			return nil, err
		}
		data, err := checked(tools.ParseOutput, name, output)
		if err != nil {
			return nil, fmt.Errorf("%w: %v", ErrInvalidOutput, err)
		}
		return &mcp.CallToolResult{Content: Text(string(data)), StructuredContent: data}, nil
	}
}

// serve is the tool's handler for the SDK.
func (r route) serve(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var uses shape.Uses
	if old, ok := ctx.Value(oldNameKey{}).(string); ok {
		uses.ToolRenamed(old, r.name)
	}
	result, err := r.run(ctx, request, &uses)
	if err != nil {
		result = r.failure(ctx, err)
	}
	r.report(ctx, &uses, result)
	return result, nil
}

// recoverAs is deferred, to make an error of a panic.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panicked: %v\n%s", cause, debug.Stack())
	}
}

func (r route) run(ctx context.Context, request *mcp.CallToolRequest, uses *shape.Uses) (result *mcp.CallToolResult, err error) {
	defer recoverAs(&err)
	if err := r.authorize(request); err != nil {
		return nil, err
	}
	data, err := uses.Update(r.outdated, shape.OrEmptyObject(request.Params.Arguments))
	if err != nil {
		return nil, err
	}
	if r.nullIsAbsent {
		data = dropNulls(r.name, data)
	}
	args, err := tools.ParseArgs(r.name, data)
	if err != nil {
		return nil, err
	}
	ctx = context.WithValue(ctx, requestKey{}, request)
	if r.timeoutMs > 0 {
		limit := time.Duration(r.timeoutMs) * time.Millisecond
		message := fmt.Sprintf("The call timed out after %v.", limit)
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, &toolspec.ToolError{Code: "timeout", Message: message, Retryable: true})
		defer cancel()
		result, err = r.handleWithin(ctx, limit, args)
	} else {
		result, err = r.handle(ctx, r.name, args)
	}
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, err
}

// handleWithin waits for the handler until limit, at which ctx ends. One that ignores ctx runs on.
func (r route) handleWithin(ctx context.Context, limit time.Duration, args any) (*mcp.CallToolResult, error) {
	var (
		result *mcp.CallToolResult
		err    = errors.New("the handler ended its goroutine")
		done   = make(chan struct{})
	)
	go func() {
		defer close(done)
		defer recoverAs(&err)
		result, err = r.handle(ctx, r.name, args)
	}()
	// A cancelled handler gets its time to clean up, since a session that closes waits for it.
	select {
	case <-done:
		return result, err
	case <-time.After(limit):
		<-ctx.Done()
		return nil, ctx.Err()
	}
}

// authorize holds a caller with a bearer token to the tool's scopes.
func (r route) authorize(request *mcp.CallToolRequest) error {
	if request.Extra == nil || request.Extra.TokenInfo == nil {
		return nil
	}
	for _, scope := range r.scopes {
		if !slices.Contains(request.Extra.TokenInfo.Scopes, scope) {
			message := fmt.Sprintf("This tool needs the scopes: %s.", strings.Join(r.scopes, ", "))
			return &toolspec.ToolError{Code: "insufficient_scope", Message: message}
		}
	}
	return nil
}

// failure returns what the caller is told of err.
func (r route) failure(ctx context.Context, err error) *mcp.CallToolResult {
	var (
		failure *toolspec.ToolError
		refusal *toolspec.Refusal
	)
	meta := mcp.Meta{}
	switch {
	case errors.As(err, &failure):
		if _, err := json.Marshal(failure.Data); err != nil {
			return r.failure(ctx, fmt.Errorf("the data of %s is not JSON: %v", failure.Code, err))
		}
	case errors.As(err, &refusal):
		message := fmt.Sprintf("Invalid arguments for %s:\n- %s", r.name, strings.Join(refusal.Lines(), "\n- "))
		failure = &toolspec.ToolError{Code: "invalid_arguments", Message: message}
		meta[issuesKey] = refusal.Issues
	case ctx.Err() != nil:
		failure = &toolspec.ToolError{Code: "cancelled", Message: "The call was cancelled."}
	default:
		id := rand.Text()
		slog.ErrorContext(ctx, "tool failed", "tool", r.name, "id", id, "error", err)
		message := fmt.Sprintf("Internal error. The server's log has the details under id %s.", id)
		failure = &toolspec.ToolError{Code: "internal", Message: message}
	}
	meta[errorKey] = failure
	return &mcp.CallToolResult{Meta: meta, Content: Text(failure.Message), IsError: true}
}
