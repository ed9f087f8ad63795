// Answers every call from ./outputs.json, or with no content. The script beside this file names the
// set, and writes the handler's methods.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"

	"example.com/set/tools"
	"example.com/set/tools/toolsmcp"
)

type handler struct{}

var outputs map[string]struct{ Name, JSON string }

func answer[Output any](method string) (output Output, err error) {
	found, ok := outputs[strings.ToLower(strings.ReplaceAll(method, "_", ""))]
	if !ok {
		return output, nil
	}
	value, err := tools.ParseOutput(found.Name, []byte(found.JSON))
	output, _ = value.(Output)
	return output, err
}

func main() {
	text, err := os.ReadFile("outputs.json")
	if err == nil {
		err = json.Unmarshal(text, &outputs)
	}
	if err == nil {
		err = toolsmcp.NewServer(handler{}).Run(context.Background(), toolsmcp.Stdio())
	}
	if err != nil {
		log.Fatal(err)
	}
}
