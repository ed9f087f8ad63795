package toolsmcp

import (
	"context"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/tools/internal/shape"
)

// repairsKey is the key of a result's _meta that lists the old names which were replaced.
const repairsKey = "toolspec/repairs"

// oldNameKey is the context's key for the old name that a tool was called by.
type oldNameKey struct{}

// acceptOldNames leads a call by a tool's old name to that tool, which the SDK alone would not find.
func acceptOldNames(server *mcp.Server, routes []route) {
	current := map[string]string{}
	for _, route := range routes {
		for _, old := range route.outdated.RenamedFrom {
			current[old] = route.name
		}
	}
	if len(current) == 0 {
		return
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && current[call.Params.Name] != "" {
				ctx = context.WithValue(ctx, oldNameKey{}, call.Params.Name)
				call.Params.Name = current[call.Params.Name]
			}
			return next(ctx, method, request)
		}
	})
}

// report logs the outdated names that a call has used, and lists the replaced ones in its result.
func (r route) report(ctx context.Context, uses *shape.Uses, result *mcp.CallToolResult) {
	if r.outdated.Deprecated {
		slog.WarnContext(ctx, "deprecated", "tool", r.name)
	}
	for _, field := range uses.Deprecated {
		slog.WarnContext(ctx, "deprecated", "tool", r.name, "field", field)
	}
	for _, repair := range uses.Repairs {
		slog.WarnContext(ctx, "repaired", "tool", r.name, "path", repair.Path, "code", repair.Code)
	}
	if len(uses.Repairs) > 0 {
		if result.Meta == nil {
			result.Meta = mcp.Meta{}
		}
		result.Meta[repairsKey] = uses.Repairs
	}
}
