package toolsmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	tools "example.com/tools"
	"example.com/tools/toolspec"
)

// The keys of a failed result's _meta.
const (
	errorKey  = "toolspec/error"
	issuesKey = "toolspec/issues"
)

// ErrInvalidOutput is wrapped by the error for a result that the spec does not accept.
var ErrInvalidOutput = errors.New("invalid output")

// CallOption changes one call of a [Client].
type CallOption func(*callOptions)

type callOptions struct {
	timeout time.Duration
	meta    mcp.Meta
	result  *mcp.CallToolResult
}

// WithTimeout cancels the call if it takes longer than timeout.
func WithTimeout(timeout time.Duration) CallOption {
	return func(o *callOptions) { o.timeout = timeout }
}

// WithMeta adds to the request's _meta: a "progressToken", for example.
func WithMeta(meta mcp.Meta) CallOption {
	return func(o *callOptions) { maps.Copy(o.meta, meta) }
}

// WithResult stores the whole result, if the server sends one, whether or not the tool failed.
func WithResult(result *mcp.CallToolResult) CallOption {
	return func(o *callOptions) { o.result = result }
}

func callForContent(ctx context.Context, session *mcp.ClientSession, name string, args json.Marshaler, opts []CallOption) ([]mcp.Content, error) {
	result, err := call(ctx, session, name, args, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return result.Content, nil
}

func callForOutput[Output any](ctx context.Context, session *mcp.ClientSession, name string, args json.Marshaler, opts []CallOption) (Output, error) {
	var none Output
	result, err := call(ctx, session, name, args, opts)
	if err != nil {
		return none, fmt.Errorf("%s: %w", name, err)
	}
	parsed, err := outputOf(name, result)
	if output, ok := parsed.(Output); ok {
		return output, nil
	}
	// A refusal is not wrapped, or it would pass for one of the arguments.
	return none, fmt.Errorf("%s: %w: %v", name, ErrInvalidOutput, err)
}

func call(ctx context.Context, session *mcp.ClientSession, name string, args json.Marshaler, opts []CallOption) (*mcp.CallToolResult, error) {
	data, err := checked(tools.ParseArgs, name, args)
	if err != nil {
		return nil, err
	}
	options := callOptions{meta: mcp.Meta{}}
	for _, apply := range opts {
		apply(&options)
	}
	if options.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, options.timeout)
		defer cancel()
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Meta: options.meta, Name: name, Arguments: data})
	if err != nil {
		return nil, err
	}
	if options.result != nil {
		*options.result = *result
	}
	if result.IsError {
		return nil, failureOf(result)
	}
	return result, nil
}

// checked returns the JSON text of value, if parse accepts it.
func checked(parse func(string, []byte) (any, error), name string, value json.Marshaler) (data json.RawMessage, err error) {
	data = json.RawMessage("null")
	if value != nil {
		if data, err = value.MarshalJSON(); err != nil {
			return nil, err
		}
	}
	_, err = parse(name, data)
	return data, err
}

func outputOf(name string, result *mcp.CallToolResult) (any, error) {
	if result.StructuredContent == nil {
		// Before structured results, the protocol had only their text.
		return tools.ParseOutput(name, []byte(textOf(result)))
	}
	data, err := json.Marshal(result.StructuredContent)
	if err != nil {
		return nil, err
	}
	return tools.ParseOutput(name, data)
}

func failureOf(result *mcp.CallToolResult) error {
	var issues []toolspec.Issue
	if readMeta(result, issuesKey, &issues) && len(issues) > 0 {
		return &toolspec.Refusal{Issues: issues}
	}
	var failure toolspec.ToolError
	readMeta(result, errorKey, &failure)
	failure.Message = textOf(result)
	return declared(&failure)
}

// readMeta reports whether the server gave a value for key that fits v. Not every server does.
func readMeta(result *mcp.CallToolResult, key string, v any) bool {
	data, err := json.Marshal(result.Meta[key])
	return err == nil && json.Unmarshal(data, v) == nil
}

func textOf(result *mcp.CallToolResult) string {
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}
