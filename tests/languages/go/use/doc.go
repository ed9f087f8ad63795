// Package use tests the generated modules as a team's Go code uses them.
package use
