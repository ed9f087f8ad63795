package shape

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"example.com/tools/toolspec"
)

const (
	renamedCode = "renamed"
	// maxRepairs is the most replaced names that a result lists.
	maxRepairs = 100
)

// Outdated holds the names that callers of a tool should stop using.
type Outdated struct {
	// RenamedFrom are the tool's own old names.
	RenamedFrom []string
	// Deprecated reports that the tool is.
	Deprecated bool
	// Input are the types of the input that lead to an outdated field. The first is the whole.
	Input []outdatedPart
}

// In an outdatedPart, every number is an index into [Outdated.Input].
type outdatedPart struct {
	// Renamed has the current name of a field by each of its old ones.
	Renamed    map[string]string
	Deprecated []string
	// Fields has the part under a key or a tuple's index, and Others the part under any other.
	Fields map[string]*int
	Others *int
	Array  bool
	// Tag has the names of a union's tag. Without one, a value is read as all the members.
	Tag     []string
	Members []struct {
		Part int
		Tags []json.RawMessage
	}
}

// ParseOutdated reads JSON text that the compiler wrote.
func ParseOutdated(text string) (names Outdated) {
	if err := json.Unmarshal([]byte(text), &names); err != nil {
		panic(err)
	}
	return names
}

// Uses are the outdated names that one call has used.
type Uses struct {
	// Repairs are the old names that were replaced.
	Repairs []toolspec.Issue
	// Deprecated are the deprecated fields that it has.
	Deprecated []string

	parts []outdatedPart
	path  path
	// conflict is set if the call has one field under two names.
	conflict error
}

// ToolRenamed lists that a tool was called by an old name.
func (u *Uses) ToolRenamed(old, current string) {
	u.record(fmt.Sprintf("read the tool's old name %q as %q", old, current))
}

// Update returns data with every field under its current name. The error is a refusal.
func (u *Uses) Update(names Outdated, data []byte) ([]byte, error) {
	if len(names.Input) == 0 {
		return data, nil
	}
	root, err := parse(string(data))
	if err != nil {
		return nil, err
	}
	before := len(u.Repairs)
	u.parts = names.Input
	u.value([]int{0}, root)
	if len(u.Repairs) == before || u.conflict != nil {
		return data, u.conflict
	}
	return root.appendJSON(nil), nil
}

func (u *Uses) value(indices []int, n *node) {
	parts := u.withMembers(indices, n)
	parts = slices.DeleteFunc(parts, func(p *outdatedPart) bool { return p.Array != (n.typ == arrayType) })
	if len(parts) == 0 {
		return
	}
	for i, item := range n.items {
		u.inside(parts, atIndex(i), strconv.Itoa(i), item)
	}
	for i := range n.keys {
		u.rename(parts, n, i)
	}
	for _, key := range n.keys {
		isDeprecated := func(p *outdatedPart) bool { return slices.Contains(p.Deprecated, key) }
		if slices.ContainsFunc(parts, isDeprecated) && !slices.Contains(u.Deprecated, key) {
			u.Deprecated = append(u.Deprecated, key)
		}
		u.inside(parts, atKey(key), key, n.entries[key])
	}
}

// withMembers returns these parts, and the members that n may be of the unions among them.
func (u *Uses) withMembers(pending []int, n *node) (parts []*outdatedPart) {
	seen := map[int]bool{}
	for i := 0; i < len(pending); i++ {
		if seen[pending[i]] {
			continue
		}
		seen[pending[i]] = true
		part := &u.parts[pending[i]]
		parts = append(parts, part)
		sent := ""
		if at := slices.IndexFunc(part.Tag, func(name string) bool { return n.entries[name] != nil }); at >= 0 {
			sent = n.entries[part.Tag[at]].identity()
		}
		isSent := func(tag json.RawMessage) bool { return mustParse(string(tag)).identity() == sent }
		for _, member := range part.Members {
			if part.Tag == nil || slices.ContainsFunc(member.Tags, isSent) {
				pending = append(pending, member.Part)
			}
		}
	}
	return parts
}

// rename gives the object's key at index i its current name.
func (u *Uses) rename(parts []*outdatedPart, object *node, i int) {
	old := object.keys[i]
	at := slices.IndexFunc(parts, func(p *outdatedPart) bool { _, ok := p.Renamed[old]; return ok })
	if at < 0 {
		return
	}
	current := parts[at].Renamed[old]
	u.path.push(atKey(old))
	defer u.path.pop()
	if object.entries[current] == nil {
		object.keys[i], object.entries[current] = current, object.entries[old]
		delete(object.entries, old)
		u.record(fmt.Sprintf("read the old name as %q", current))
	} else if u.conflict == nil {
		message := fmt.Sprintf("is an old name of %q, which was sent too; send only %[1]q", current)
		u.conflict = u.path.refusal(renamedCode, message)
	}
}

func (u *Uses) inside(parts []*outdatedPart, step step, key string, n *node) {
	var indices []int
	for _, part := range parts {
		index, isField := part.Fields[key]
		if !isField {
			index = part.Others
		}
		if index != nil {
			indices = append(indices, *index)
		}
	}
	u.path.push(step)
	defer u.path.pop()
	u.value(indices, n)
}

func (u *Uses) record(message string) {
	if len(u.Repairs) < maxRepairs {
		u.Repairs = append(u.Repairs, u.path.issue(renamedCode, message))
	}
}
