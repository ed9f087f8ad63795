# What fails when no rmcp server hosts the tools: a scenario, or `scenario:check`.
server:
  # The listing has no `$schema`, which some clients refuse.
  - json-schema-2020-12:json-schema-2020-12-$schema

  # A handler cannot use sampling, roots or logging, which MCP has deprecated.
  - input-required-result-basic-list-roots
  - input-required-result-basic-sampling
  - input-required-result-capability-check
  - input-required-result-multiple-input-requests
  - logging-set-level
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-server-no-log-without-loglevel
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - tools-call-sampling
  - tools-call-with-logging
