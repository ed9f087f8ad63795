package shape

import (
	"math/big"
	"strconv"
)

// A number is exact when it was written as an integer of up to 128 bits, and is otherwise the
// nearest double.
type number struct {
	*big.Rat
}

const exactBits = 127

// parseNumber reads a JSON number, unless it is outside the range of a double.
func parseNumber(text string) (number, bool) {
	float, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return number{}, false
	}
	// Longer texts cannot be exact, and big.Int reads them in quadratic time.
	if len(text) <= 40 {
		if whole, ok := new(big.Int).SetString(text, 10); ok && whole.BitLen() <= exactBits {
			return number{new(big.Rat).SetInt(whole)}, true
		}
	}
	return number{new(big.Rat).SetFloat64(float)}, true
}

func (n number) float() float64 {
	float, _ := n.Float64()
	return float
}

// isMultipleOf divides by a fraction as the decimals that both print as, so 0.01 divides 19.99.
func (n number) isMultipleOf(divisor number) bool {
	if divisor.IsInt() {
		return new(big.Rat).Quo(n.Rat, divisor.Rat).IsInt()
	}
	return new(big.Rat).Quo(n.decimal(), divisor.decimal()).IsInt()
}

func (n number) decimal() *big.Rat {
	if n.IsInt() && n.Num().BitLen() <= exactBits {
		return n.Rat
	}
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(n.float(), 'e', -1, 64))
	return decimal
}
