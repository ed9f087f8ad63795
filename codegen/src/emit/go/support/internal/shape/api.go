package shape

import (
	"encoding/json"
	"reflect"
)

// Unmarshal checks data and stores it in what v points to, which a refusal leaves as it was.
func (s *Shape) Unmarshal(data []byte, v any) error {
	return s.unmarshal(data, v, s.side)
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
	var e encoder
	if err := e.value(s, reflect.ValueOf(v).Elem()); err != nil {
		return nil, err
	}
	return e.out.Bytes(), nil
}

// Validate checks what v points to, as whoever it is sent to would.
func (s *Shape) Validate(v any) error {
	data, err := s.Marshal(v)
	if err != nil {
		return err
	}
	_, err = newChecker(s.side).read(s, data)
	return err
}

// Default returns a new copy of the default, given as JSON text, of one of object's fields.
func Default[T any](object *Shape, field, text string) T {
	var v T
	shape := object.resolved().byName[field].shape
	newChecker(object.side).decode(shape, mustParse(text), reflect.ValueOf(&v).Elem())
	return v
}

func (s *Shape) parse(data []byte, v any, side side) (any, error) {
	if err := s.unmarshal(data, v, side); err != nil {
		return nil, err
	}
	return reflect.ValueOf(v).Elem().Interface(), nil
}

func (s *Shape) unmarshal(data []byte, v any, side side) error {
	c := newChecker(side)
	root, err := c.read(s, data)
	if err != nil {
		return err
	}
	target := reflect.ValueOf(v).Elem()
	target.SetZero()
	c.decode(s, root, target)
	return nil
}
