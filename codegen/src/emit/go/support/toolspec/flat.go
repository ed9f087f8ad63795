package toolspec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// MarshalFlat writes a struct that embeds a generated one, as one object with the fields of both.
//
// Such a struct inherits MarshalJSON and UnmarshalJSON, which know only the embedded fields, so
// encoding/json would lose the others. Give it methods of its own:
//
//	type Job struct {
//		tools.SearchArgs
//		Owner string `json:"owner"`
//	}
//
//	func (j Job) MarshalJSON() ([]byte, error)     { return toolspec.MarshalFlat(j) }
//	func (j *Job) UnmarshalJSON(data []byte) error { return toolspec.UnmarshalFlat(data, j) }
//
// Structs must be embedded by value, and just one of them may have JSON methods. The other fields
// follow the rules of encoding/json, except that no two may have the same key.
func MarshalFlat(v any) ([]byte, error) {
	value := reflect.Indirect(reflect.ValueOf(v))
	if value.IsValid() && !value.CanAddr() {
		value = reflect.New(value.Type()).Elem()
		value.Set(reflect.ValueOf(v))
	}
	parts, err := splitStruct(value)
	if err != nil {
		return nil, err
	}
	embedded, err := entriesOf(parts.embedded.Interface())
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(embedded, parts.isOwn); at >= 0 {
		return nil, fmt.Errorf("toolspec: %T has two fields with the key %q", v, embedded[at].key)
	}
	own, err := entriesOf(parts.copyOwn().Interface())
	if err != nil {
		return nil, err
	}
	return joinObject(append(embedded, own...)), nil
}

// UnmarshalFlat reads what [MarshalFlat] writes. The keys of the struct's own fields must match in
// letter case. All others are checked as the embedded struct, and a refusal leaves v as it was.
func UnmarshalFlat[T any](data []byte, v *T) error {
	parts, err := splitStruct(reflect.ValueOf(v).Elem())
	if err != nil {
		return err
	}
	var own []entry
	// The embedded struct has the words for anything but an object.
	if entries, ok := splitObject(data); ok {
		own = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !parts.isOwn(e) })
		data = joinObject(slices.DeleteFunc(entries, parts.isOwn))
	}
	embedded, fields := reflect.New(parts.embedded.Type()), parts.copyOwn()
	if err := json.Unmarshal(data, embedded.Interface()); err != nil {
		return err
	}
	if err := json.Unmarshal(joinObject(own), fields.Interface()); err != nil {
		return err
	}
	parts.embedded.Set(embedded.Elem())
	for i, field := range parts.own {
		field.Set(fields.Elem().Field(i))
	}
	return nil
}

// structParts are the generated struct that another embeds, and the other's own fields.
type structParts struct {
	embedded reflect.Value
	own      []reflect.Value
	keys     []string
	// fields declare a struct that has the own fields and no methods.
	fields []reflect.StructField
}

func splitStruct(v reflect.Value) (parts structParts, err error) {
	if v.Kind() != reflect.Struct {
		return parts, fmt.Errorf("toolspec: want a struct that embeds a generated one, got %v", v.Kind())
	}
	if err = parts.add(v); err == nil && !parts.embedded.IsValid() {
		err = fmt.Errorf("toolspec: %v embeds no generated struct", v.Type())
	}
	return parts, err
}

func (p *structParts) add(v reflect.Value) error {
	for i := range v.NumField() {
		field, tag := v.Type().Field(i), v.Type().Field(i).Tag.Get("json")
		key, options, _ := strings.Cut(tag, ",")
		isPromoted := field.Anonymous && key == ""
		switch {
		case isPromoted && field.Type.Kind() == reflect.Pointer:
			return fmt.Errorf("toolspec: %v must embed %v by value", v.Type(), field.Type.Elem())
		case isPromoted && field.Type.Kind() == reflect.Struct:
			if err := p.addEmbedded(v.Field(i)); err != nil {
				return err
			}
		case field.IsExported() && tag != "-":
			if key = cmp.Or(key, field.Name); slices.Contains(p.keys, key) {
				return fmt.Errorf("toolspec: two fields have the key %q", key)
			}
			p.own, p.keys = append(p.own, v.Field(i)), append(p.keys, key)
			p.fields = append(p.fields, reflect.StructField{
				Name: "F" + strconv.Itoa(len(p.fields)),
				Type: field.Type,
				Tag:  reflect.StructTag("json:" + strconv.Quote(key+","+options)),
			})
		}
	}
	return nil
}

func (p *structParts) addEmbedded(v reflect.Value) error {
	// A generated struct embeds nothing, so one that does has only inherited its methods.
	embeds := slices.ContainsFunc(reflect.VisibleFields(v.Type()), func(f reflect.StructField) bool { return f.Anonymous })
	switch {
	case embeds || !v.Addr().Type().Implements(reflect.TypeFor[json.Marshaler]()):
		return p.add(v)
	case p.embedded.IsValid():
		return fmt.Errorf("toolspec: %v and %v cannot both be embedded; give one a key", p.embedded.Type(), v.Type())
	case !v.CanSet():
		return fmt.Errorf("toolspec: %v must be embedded under an exported name", v.Type())
	}
	p.embedded = v
	return nil
}

func (p *structParts) isOwn(e entry) bool {
	return slices.Contains(p.keys, e.key)
}

// copyOwn returns a pointer to a new struct that has the own fields.
func (p *structParts) copyOwn() reflect.Value {
	fields := reflect.New(reflect.StructOf(p.fields))
	for i, field := range p.own {
		fields.Elem().Field(i).Set(field)
	}
	return fields
}

// An entry is a key of an object, and the text of that key with its value.
type entry struct {
	key  string
	text []byte
}

func entriesOf(v any) ([]entry, error) {
	data, err := json.Marshal(v)
	entries, ok := splitObject(data)
	if err == nil && !ok {
		err = fmt.Errorf("toolspec: %T is not written as an object", v)
	}
	return entries, err
}

func splitObject(data []byte) (entries []entry, ok bool) {
	tokens := json.NewDecoder(bytes.NewReader(data))
	if first, _ := tokens.Token(); first != json.Delim('{') || !json.Valid(data) {
		return nil, false
	}
	for tokens.More() {
		start := tokens.InputOffset()
		// Neither can fail on valid text.
		key, _ := tokens.Token()
		_ = tokens.Decode(new(json.RawMessage))
		entries = append(entries, entry{key.(string), bytes.TrimLeft(data[start:tokens.InputOffset()], ", \t\r\n")})
	}
	return entries, true
}

func joinObject(entries []entry) []byte {
	texts := make([][]byte, len(entries))
	for i, entry := range entries {
		texts[i] = entry.text
	}
	return slices.Concat([]byte("{"), bytes.Join(texts, []byte(",")), []byte("}"))
}
