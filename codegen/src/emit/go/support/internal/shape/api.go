package shape

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// Unmarshal checks data and stores it in what v points to, which a refusal leaves as it was.
func (s *Shape) Unmarshal(data []byte, v any) error {
	return s.unmarshal(data, v, s.side)
}

// OrEmptyObject returns a call's arguments, which MCP lets a client leave out or send as null.
func OrEmptyObject(data []byte) []byte {
	if text := bytes.Trim(data, " \t\r\n"); len(text) == 0 || string(text) == "null" {
		return []byte("{}")
	}
	return data
}

// ParseInput reads data as a tool's arguments, and returns what v then points to.
func (s *Shape) ParseInput(data []byte, v any) (any, error) {
	return s.parse(data, v, input)
}

// ParseOutput reads data as a tool's result, and returns what v then points to.
func (s *Shape) ParseOutput(data []byte, v any) (any, error) {
	return s.parse(data, v, output)
}

// ReadErrorData stores an error's data in what v points to, and reports whether the spec accepts
// it. No data is an empty object.
func (s *Shape) ReadErrorData(data any, v any) bool {
	if data == nil {
		data = struct{}{}
	}
	text, err := json.Marshal(data)
	return err == nil && s.unmarshal(text, v, output) == nil
}

// Marshal writes what v points to, without checking it.
func (s *Shape) Marshal(v any) ([]byte, error) {
	return encode(s, reflect.ValueOf(v).Elem())
}

// Validate checks what v points to, as whoever it is sent to would.
func (s *Shape) Validate(v any) error {
	data, err := s.Marshal(v)
	if err != nil {
		return err
	}
	return s.read(data, reflect.New(reflect.TypeOf(v).Elem()).Elem(), s.side)
}

// Default returns a new copy of the default, given as JSON text, of one of object's fields.
func Default[T any](object *Shape, field, text string) T {
	var v T
	shape := object.resolved().byName[field].shape
	newChecker(object.side).decode(shape, mustParse(text), reflect.ValueOf(&v).Elem())
	return v
}

func (s *Shape) parse(data []byte, v any, side side) (any, error) {
	target := reflect.ValueOf(v).Elem()
	if err := s.read(data, target, side); err != nil {
		return nil, err
	}
	return target.Interface(), nil
}

func (s *Shape) unmarshal(data []byte, v any, side side) error {
	target := reflect.ValueOf(v).Elem()
	value := reflect.New(target.Type()).Elem()
	err := s.read(data, value, side)
	if err == nil {
		target.Set(value)
	}
	return err
}

// read checks data and stores it in v, which is zero. A refusal leaves anything there.
func (s *Shape) read(data []byte, v reflect.Value, side side) error {
	r := newReader(string(data), side)
	if r.read(s, v) && r.atEnd() {
		return nil
	}
	root, err := r.checker.check(s, r.text)
	if err != nil {
		return err
	}
	v.SetZero()
	r.checker.decode(s, root, v)
	return nil
}
