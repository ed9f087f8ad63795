package use

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	ops "example.com/ops/tools"
	"example.com/ops/tools/toolsmcp"
	"example.com/ops/tools/toolspec"
)

// rustServer returns the command that runs the reference server until the test ends.
func rustServer(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "ops-server", args...)
	command.Env = append(os.Environ(), "OPS_ALLOW=echo, sleep, no-such-program")
	return command
}

func overStdio(t *testing.T) mcp.Transport {
	return &mcp.CommandTransport{Command: rustServer(t)}
}

func overHTTP(t *testing.T) mcp.Transport {
	command := rustServer(t, "serve", "--http", "127.0.0.1:0")
	log, err := command.StderrPipe()
	check(t, err)
	check(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	address := regexp.MustCompile(`http://127[\d.:]+/mcp`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url := address.FindString(lines.Text()); url != "" {
			return &mcp.StreamableClientTransport{Endpoint: url}
		}
	}
	t.Fatal("the server logged no address")
	return nil
}

func TestClientCallsTheRustServer(t *testing.T) {
	transports := map[string]func(*testing.T) mcp.Transport{"stdio": overStdio, "http": overHTTP}
	revisions := map[string]string{"newest": "", "handshake": "2025-11-25"}
	for name, transport := range transports {
		for era, revision := range revisions {
			t.Run(name+"/"+era, func(t *testing.T) {
				client := toolsmcp.NewClient(connect(t, transport(t), revision))
				outputsAreTyped(t, client)
				failuresAreTyped(t, client)
			})
		}
	}
}

func outputsAreTyped(t *testing.T, client *toolsmcp.Client) {
	args := ops.ExecCommandArgs{Program: "echo", Args: []string{"héllo"}, Backoff: ops.BackoffFixed{}}
	var result mcp.CallToolResult
	run, err := client.ExecCommand(t.Context(), args, toolsmcp.WithResult(&result))
	check(t, err)
	equal(t, run, ops.ExecCommandOutput{Outcome: ops.OutcomeExited{}, Stdout: "héllo\n", Attempts: 1})
	equal(t, len(result.Content), 1)

	search := ops.SearchLogsArgs{Level: toolspec.Ptr(ops.LevelError), Limit: toolspec.Ptr[int64](1)}
	page, err := client.SearchLogs(t.Context(), search)
	check(t, err)
	equal(t, len(page.Entries), 1)
	equal(t, page.Entries[0].Level, search.Level)

	summary, err := client.SummarizeLogs(t.Context(), ops.SummarizeLogsArgs{})
	check(t, err)
	var total ops.Count
	for _, count := range summary.ByFile {
		total += count
	}
	equal(t, total > 0 && total == summary.Total, true)
}

func failuresAreTyped(t *testing.T, client *toolsmcp.Client) {
	run := func(args ops.ExecCommandArgs, opts ...toolsmcp.CallOption) error {
		_, err := client.ExecCommand(t.Context(), args, opts...)
		return err
	}
	refusedHere := as[*toolspec.Refusal](t, run(ops.ExecCommandArgs{}))
	equal(t, refusedHere.Issues[0].Code, "minLength")

	refusedThere := as[*toolspec.Refusal](t, run(ops.ExecCommandArgs{Program: "uname"}))
	equal(t, refusedThere.Issues[0].Path, "$.program")

	failure := run(ops.ExecCommandArgs{Program: "no-such-program"})
	equal(t, as[*toolspec.ToolError](t, failure).Code, "cannot_run")
	missing := ops.CannotRunData{Program: "no-such-program", Reason: ops.CannotRunDataReasonNotInstalled}
	equal(t, as[*ops.CannotRunError](t, failure).Data, missing)

	slow := ops.ExecCommandArgs{Program: "sleep", Args: []string{"30"}}
	err := run(slow, toolsmcp.WithTimeout(50*time.Millisecond))
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
}
