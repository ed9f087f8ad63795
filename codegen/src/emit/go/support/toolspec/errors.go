package toolspec

import (
	"errors"
	"fmt"
	"strings"
)

// ErrUnknownTool is wrapped by the error for a name that no tool has.
var ErrUnknownTool = errors.New("unknown tool")

// Issue is one problem with a value.
type Issue struct {
	// Path is a JSONPath, such as $.a[0]['b c'], to the value or to the missing or unknown key.
	Path string `json:"path"`
	// Code is the JSON Schema keyword that failed, or "json" or "depth".
	Code string `json:"code"`
	// Message says what was expected and what came, on one line.
	Message string `json:"message"`
}

// String returns the path, without its middle if it is long, and the message.
func (i Issue) String() string {
	const end = 120
	path := i.Path
	if len(path) > 2*end {
		path = strings.ToValidUTF8(path[:end]+"…"+path[len(path)-end:], "")
	}
	return path + ": " + i.Message
}

// Refusal is the error for a value that the spec does not accept.
type Refusal struct {
	// Issues are the first problems, up to 20, in the order of the value.
	Issues []Issue
	// Omitted is how many more there are.
	Omitted int
}

// InvalidArgument returns the refusal of the argument at path, such as "$.until", for a handler
// that has a rule which the spec cannot state.
func InvalidArgument(path, message string) *Refusal {
	return &Refusal{Issues: []Issue{{Path: path, Code: "invalid", Message: message}}}
}

// Lines returns a line for each issue, and one for the count of the rest.
func (r *Refusal) Lines() []string {
	var lines []string
	for _, issue := range r.Issues {
		lines = append(lines, issue.String())
	}
	if r.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", r.Omitted))
	}
	return lines
}

func (r *Refusal) Error() string {
	return strings.Join(r.Lines(), "\n")
}

// ToolError is a failure that a tool reports to its caller.
type ToolError struct {
	// Code is for programs, such as "not_found" or "timeout". It is empty if the server gave none.
	Code string `json:"code"`
	// Message is for the model.
	Message string `json:"-"`
	// Retryable reports that the same call may succeed later.
	Retryable bool `json:"retryable"`
	// Data holds details for programs, as anything that encoding/json can write.
	Data any `json:"data,omitempty"`
}

func (e *ToolError) Error() string {
	if e.Code == "" {
		return e.Message
	}
	return e.Code + ": " + e.Message
}
