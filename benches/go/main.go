// Checks reads or writes a tool's arguments, with the generated module or with plain structs:
//
//	checks read|write direct|json|plain
//
// It reads lines of `TOOL COUNT JSON`, does the work that many times, and prints the value or `null`.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"example.com/bench/tools"
)

type searchArgs struct {
	Keyword string `json:"keyword"`
	Limit   *int64 `json:"limit,omitzero"`
}

type updateArgs struct {
	Project string   `json:"project"`
	Tickets []ticket `json:"tickets"`
}

type ticket struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Priority string   `json:"priority"`
	Hours    float64  `json:"hours"`
	Labels   []string `json:"labels"`
	Owner    struct {
		Name   string `json:"name"`
		Notify bool   `json:"notify"`
	} `json:"owner"`
	Action struct {
		Kind   string `json:"kind"`
		Column *int64 `json:"column,omitzero"`
		Row    *int64 `json:"row,omitzero"`
		Text   string `json:"text,omitzero"`
	} `json:"action"`
}

type contender struct {
	read  func(tool string, data []byte) (any, error)
	write func(value any) ([]byte, error)
}

var contenders = map[string]contender{
	"direct": {tools.ParseArgs, func(value any) ([]byte, error) { return value.(json.Marshaler).MarshalJSON() }},
	"json":   {unmarshal[tools.WebSearchArgs, tools.UpdateTicketsArgs], json.Marshal},
	"plain":  {unmarshal[searchArgs, updateArgs], json.Marshal},
}

func unmarshal[Search, Update any](tool string, data []byte) (value any, err error) {
	if tool == "web_search" {
		value = new(Search)
	} else {
		value = new(Update)
	}
	return value, json.Unmarshal(data, value)
}

func (c contender) repeat(tool string, data []byte, reads, writes int) (text []byte) {
	var (
		value any
		err   error
	)
	for range reads {
		if value, err = c.read(tool, data); err != nil {
			return []byte("null")
		}
	}
	for range writes {
		if text, err = c.write(value); err != nil {
			log.Fatal(err)
		}
	}
	return text
}

func main() {
	work, contender := os.Args[1], contenders[os.Args[2]]
	input := bufio.NewReader(os.Stdin)
	for {
		var (
			tool  string
			count int
		)
		if _, err := fmt.Fscan(input, &tool, &count); err != nil {
			return
		}
		data, err := input.ReadBytes('\n')
		if err != nil {
			log.Fatal(err)
		}
		reads, writes := count, 1
		if work == "write" {
			reads, writes = 1, count
		}
		fmt.Printf("%s\n", contender.repeat(tool, data[1:len(data)-1], reads, writes))
	}
}
