"""Real servers and their OpenAPI documents, for the tests beside this package and the benchmarks."""
