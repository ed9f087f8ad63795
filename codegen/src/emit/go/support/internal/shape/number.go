package shape

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A number is exact when it was written as an integer of up to 128 bits, and is otherwise the
// nearest double.
type number struct {
	float float64
	// large is set for an exact number that is too large for float to be sure to hold it.
	large   *big.Int
	isExact bool
}

const (
	exactBits = 127
	// exactLength is the length of the longest text that is exact.
	exactLength = 40
	// maxWholeDigits is the most digits before the point that Rust's and Python's parsers read.
	maxWholeDigits = 4300
	// safeLimit is the size below which a double holds every integer.
	safeLimit = 1 << 53
)

// parseNumber reads a JSON number, unless it is outside the range of a double.
func parseNumber(text string) (number, bool) {
	float, err := strconv.ParseFloat(normalized(text), 64)
	if err != nil {
		return number{}, false
	}
	// Longer texts cannot be exact, and big.Int reads them in quadratic time.
	n := number{isExact: len(text) <= exactLength && !strings.ContainsAny(text, ".eE")}
	// Negative zero is zero.
	if float != 0 {
		n.float = float
	}
	if n.isExact && !n.isSafe() {
		if n.large, _ = new(big.Int).SetString(text, 10); n.large.BitLen() > exactBits {
			n.large, n.isExact = nil, false
		}
	}
	return n, true
}

// normalized moves the point of a long number to before its first digit that is not zero. strconv
// misreads one with over 800 digits before the point, or with an exponent of over five digits.
func normalized(text string) string {
	if len(text) <= exactLength {
		return text
	}
	unsigned := strings.TrimPrefix(text, "-")
	mantissa, power, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	// It is zero when there is none, and the nearest that fits when it is out of range.
	exponent, _ := strconv.ParseInt(power, 10, 48)
	exponent += int64(len(digits) - len(fraction))
	return text[:len(text)-len(unsigned)] + "0." + digits + "e" + strconv.FormatInt(exponent, 10)
}

func (n number) isSafe() bool {
	return math.Abs(n.float) < safeLimit
}

func (n number) isInteger() bool {
	return n.float == math.Trunc(n.float)
}

func (n number) fitsInt64() bool {
	if n.large != nil {
		return n.large.IsInt64()
	}
	return -(1<<63) <= n.float && n.float < 1<<63
}

func (n number) int64() int64 {
	if n.large != nil {
		return n.large.Int64()
	}
	return int64(n.float)
}

func (n number) rat() *big.Rat {
	if n.large != nil {
		return new(big.Rat).SetInt(n.large)
	}
	return new(big.Rat).SetFloat64(n.float)
}

func (n number) compare(other number) int {
	if n.float == other.float && !n.isSafe() {
		return n.rat().Cmp(other.rat())
	}
	return cmp.Compare(n.float, other.float)
}

// isMultipleOf divides by a fraction as the decimals that both print as, so 0.01 divides 19.99.
func (n number) isMultipleOf(divisor number) bool {
	switch {
	case !divisor.isInteger():
		return new(big.Rat).Quo(n.decimal(), divisor.decimal()).IsInt()
	case n.isSafe() && divisor.isSafe():
		return math.Mod(n.float, divisor.float) == 0
	}
	return new(big.Rat).Quo(n.rat(), divisor.rat()).IsInt()
}

func (n number) decimal() *big.Rat {
	if n.isExact {
		return n.rat()
	}
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(n.float, 'e', -1, 64))
	return decimal
}
