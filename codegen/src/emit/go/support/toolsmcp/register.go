package toolsmcp

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/tools/toolspec"
)

// Options say which tools [RegisterWith] adds, and how they read their arguments.
type Options struct {
	// Only names the tools to add. If it is nil, they are all that the handler has a method for.
	Only []string
	// NullIsAbsent reads a null as a field that is left out, where the field may be absent and may
	// not be null. OpenAI's strict mode sends such nulls.
	NullIsAbsent bool
}

// RegisterWith adds some of the tools to server. The handler needs the methods of [Handler] only
// for those. It is an error if one has another signature, or if the handler has none; then no tool
// is added.
func RegisterWith(server *mcp.Server, handler any, options Options) error {
	if handler == nil {
		return errors.New("the handler is nil")
	}
	all := routes()
	for _, name := range options.Only {
		if !slices.ContainsFunc(all, func(r route) bool { return r.name == name }) {
			return fmt.Errorf("%w %q", toolspec.ErrUnknownTool, name)
		}
	}
	for i := range all {
		r := &all[i]
		isNamed := slices.Contains(options.Only, r.name)
		if options.Only != nil && !isNamed {
			continue
		}
		method := reflect.ValueOf(handler).MethodByName(r.method)
		_, isOnPointer := reflect.PointerTo(reflect.TypeOf(handler)).MethodByName(r.method)
		switch {
		case method.IsValid():
			if r.handle = r.bind(method.Interface()); r.handle == nil {
				return fmt.Errorf("%T.%s is a %v, which is not Handler.%[2]s", handler, r.method, method.Type())
			}
		case isOnPointer:
			return fmt.Errorf("%T.%s has a pointer receiver, so pass a pointer", handler, r.method)
		case isNamed:
			return fmt.Errorf("%T has no method %s for the tool %s", handler, r.method, r.name)
		}
		r.nullIsAbsent = options.NullIsAbsent
	}
	if options.Only == nil && !slices.ContainsFunc(all, route.isServed) {
		return fmt.Errorf("%T has no method of Handler", handler)
	}
	register(server, all)
	return nil
}

// registerAll takes a method for each route, in their order.
func registerAll(server *mcp.Server, methods []any) {
	all := routes()
	for i := range all {
		all[i].handle = all[i].bind(methods[i])
	}
	register(server, all)
}

func (r route) isServed() bool {
	return r.handle != nil
}

// register takes a route for each definition, in their order, and adds those that are served.
func register(server *mcp.Server, routes []route) {
	var served []route
	for i, definition := range Definitions() {
		if routes[i].isServed() {
			server.AddTool(definition, routes[i].serve)
			served = append(served, routes[i])
		}
	}
	acceptOldNames(server, served)
}
