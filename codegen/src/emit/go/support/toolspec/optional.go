// Package toolspec holds the errors and field types that the generated types share.
//
// They are apart from those types so that no name in a spec can clash with them.
package toolspec

// Ptr returns a pointer to value, for setting a field that may be left out.
func Ptr[T any](value T) *T {
	return &value
}

// Patch is a field that may be left out, null or set. Its zero value is left out.
type Patch[T any] struct {
	// Value is nil unless the field is set.
	Value *T
	// Null reports that the field is null. It has no effect when Value is set.
	Null bool
}

// Set returns a Patch that holds value.
func Set[T any](value T) Patch[T] {
	return Patch[T]{Value: &value}
}

// Null returns a Patch that is null.
func Null[T any]() Patch[T] {
	return Patch[T]{Null: true}
}

// OrZero returns the value, or the zero value if the field is left out or null.
func (p Patch[T]) OrZero() (value T) {
	if p.Value != nil {
		value = *p.Value
	}
	return value
}

// IsZero reports whether the field is left out.
func (p Patch[T]) IsZero() bool {
	return p.Value == nil && !p.Null
}
