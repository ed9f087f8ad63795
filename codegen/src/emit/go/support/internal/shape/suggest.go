package shape

import "strings"

// maxName is the length past which a name is no typo. Comparing takes quadratic time.
const maxName = 256

// nearest returns the candidate closest to name, if any is close. Case and case style count for
// nothing.
func nearest(name string, candidates []string) (meant string, ok bool) {
	if len(name) > maxName {
		return "", false
	}
	own, least := folded(name), 0
	for _, candidate := range candidates {
		other := folded(candidate)
		edits := distance(own, other)
		if edits <= max(len(own), len(other))/3 && (!ok || edits < least) {
			meant, least, ok = candidate, edits, true
		}
	}
	return meant, ok
}

func folded(name string) []rune {
	return []rune(strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name)))
}

// distance counts the insertions, deletions, replacements and swaps that make a into b.
func distance(a, b []rune) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-2][j-2], rows[i-1][j], rows[i][j-1])
			default:
				rows[i][j] = 1 + min(rows[i-1][j-1], rows[i-1][j], rows[i][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
