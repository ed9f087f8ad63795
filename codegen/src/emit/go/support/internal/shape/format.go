package shape

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A format is a `format` that is enforced. The standard library's parsers are more lenient than
// the RFCs in some places and stricter in others, so most are spelt out here.
type format struct {
	example string
	accepts func(string) bool
}

var formats = map[string]format{
	"date-time":     {"2026-01-31T09:30:00Z", isDateTime},
	"date":          {"2026-01-31", isDate},
	"time":          {"09:30:00Z", isTime},
	"duration":      {"P1DT2H", whole(durationGrammar)},
	"email":         {"name@example.com", isEmail},
	"hostname":      {"example.com", isHostname},
	"ipv4":          {"192.0.2.1", isIPv4},
	"ipv6":          {"2001:db8::1", isIPv6},
	"uri":           {"https://example.com/a", isURI},
	"uri-reference": {"../a?b=c", isURIReference},
	"uuid":          {"123e4567-e89b-12d3-a456-426614174000", whole(uuidGrammar)},
}

const uuidGrammar = `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`

// RFC 3339, with its appendix A.
const (
	timeGrammar     = `([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))`
	durationDate    = `(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)`
	durationTime    = `T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)`
	durationGrammar = `P(?:` + durationDate + `(?:` + durationTime + `)?|` + durationTime + `|\d+W)`
)

// RFC 5321.
const (
	atom      = "[[:alnum:]!#$%&'*+/=?^_`{|}~-]+"
	localPart = atom + `(?:\.` + atom + `)*|"(?:[\t !#-\[\]-~]|\\[!-~])*"`
)

// RFC 3986. The one group that captures is an IPv6 address.
const (
	plain     = `[[:alnum:]._~!$&'()*+,;=-]`
	regChar   = `(?:` + plain + `|%[[:xdigit:]]{2})`
	pathChar  = `(?:` + regChar + `|[:@])`
	ipLiteral = `\[(?:([[:xdigit:]:.]+)|[Vv][[:xdigit:]]+\.(?:` + plain + `|:)+)\]`
	authority = `(?:(?:` + regChar + `|:)*@)?(?:` + ipLiteral + `|` + regChar + `*)(?::\d*)?`
	segments  = `(?:/` + pathChar + `*)*`
	rooted    = `//` + authority + segments + `|/(?:` + pathChar + `+` + segments + `)?`
	uriEnd    = `(?:\?(?:` + pathChar + `|[/?])*)?(?:#(?:` + pathChar + `|[/?])*)?`
	absolute  = `[[:alpha:]][[:alnum:]+.-]*:(?:` + rooted + `|` + pathChar + `+` + segments + `)?` + uriEnd
	relative  = `(?:` + rooted + `|(?:` + regChar + `|@)+` + segments + `)?` + uriEnd
)

var (
	timeRegexp     = anchored(timeGrammar)
	absoluteRegexp = anchored(absolute)
	relativeRegexp = anchored(relative)
	isDateForm     = whole(`\d{4}-\d\d-\d\d`)
	isLocalPart    = whole(localPart)
	isLabel        = whole(`[[:alnum:]](?:[[:alnum:]-]{0,61}[[:alnum:]])?`)
)

func anchored(grammar string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + grammar + `)$`) })
}

func whole(grammar string) func(string) bool {
	compiled := anchored(grammar)
	return func(text string) bool { return compiled().MatchString(text) }
}

func isDateTime(text string) bool {
	at := strings.IndexAny(text, "Tt")
	return at >= 0 && isDate(text[:at]) && isTime(text[at+1:])
}

func isDate(text string) bool {
	if !isDateForm(text) {
		return false
	}
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func isTime(text string) bool {
	const minutesADay = 24 * 60
	parts := timeRegexp().FindStringSubmatch(text)
	if parts == nil || parts[3] != "60" {
		return parts != nil
	}
	// A leap second is at 23:59 UTC.
	offset := minutes(parts[5], parts[6])
	if parts[4] == "-" {
		offset = -offset
	}
	return (minutes(parts[1], parts[2])-offset+minutesADay)%minutesADay == minutesADay-1
}

// minutes reads a clock whose parts are digits, or empty for zero.
func minutes(hour, minute string) int {
	h, _ := strconv.Atoi(hour)
	m, _ := strconv.Atoi(minute)
	return h*60 + m
}

func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > 64 || !isLocalPart(text[:at]) {
		return false
	}
	domain := text[at+1:]
	if !strings.HasPrefix(domain, "[") || !strings.HasSuffix(domain, "]") {
		return isHostname(domain)
	}
	literal := domain[1 : len(domain)-1]
	if tag, address, ok := strings.Cut(literal, ":"); ok {
		return strings.EqualFold(tag, "IPv6") && isIPv6(address)
	}
	return isIPv4(literal)
}

func isHostname(text string) bool {
	if len(text) > 253 {
		return false
	}
	for label := range strings.SplitSeq(text, ".") {
		reserved := len(label) >= 4 && label[2:4] == "--" && label[:2] != "xn"
		if reserved || !isLabel(label) {
			return false
		}
	}
	return true
}

func isIPv4(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is4()
}

func isIPv6(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && address.Is6() && address.Zone() == ""
}

func isURI(text string) bool {
	return matchesURI(absoluteRegexp(), text)
}

func isURIReference(text string) bool {
	return isURI(text) || matchesURI(relativeRegexp(), text)
}

func matchesURI(grammar *regexp.Regexp, text string) bool {
	parts := grammar.FindStringSubmatch(text)
	return parts != nil && (parts[1] == "" || isIPv6(parts[1]))
}
