package jsonv

// SkipSpace returns the position of the first byte from i on that is not JSON white space.
func SkipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\r' || text[i] == '\t') {
		i++
	}
	return i
}

// Escapes says what a string's body has of them.
type Escapes uint8

// Each includes those before it.
const (
	noEscapes Escapes = iota
	someEscapes
	escapedSurrogates
)

// ScanString reads a string's body from i. It stops at the closing quote, at
// the end of text, or before a control byte or an escape that is broken or cut.
func ScanString(text []byte, i int) (end int, escapes Escapes) {
	for {
		if i+8 > len(text) {
			i = indexSpecial(text, i)
		} else if marks := specials(word(text, i)); marks != 0 {
			i += firstMark(marks)
		} else {
			i += 8
			continue
		}
		if i+1 >= len(text) || text[i] != '\\' {
			return i, escapes
		}
		switch text[i+1] {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			i, escapes = i+2, max(escapes, someEscapes)
		default:
			unit := escapedUnit(text, i)
			if unit < 0 {
				return i, escapes
			}
			if i, escapes = i+unitEscapeLen, max(escapes, someEscapes); isHigh(unit) || isLow(unit) {
				escapes = escapedSurrogates
			}
		}
	}
}

// scanLiteral returns the end of the number, true, false or null at i, or i if there is none.
func scanLiteral(text []byte, i int) int {
	var literal string
	switch text[i] {
	case 't':
		literal = "true"
	case 'f':
		literal = "false"
	case 'n':
		literal = "null"
	default:
		return scanNumber(text, i)
	}
	if HasPrefix(text[i:], bytesOf(literal)) {
		return i + len(literal)
	}
	return i
}

func scanNumber(text []byte, start int) int {
	i := start
	if text[i] == '-' {
		i++
	}
	end := ScanDigits(text, i)
	if end == i || text[i] == '0' && end > i+1 {
		return start
	}
	if end < len(text) && text[end] == '.' {
		i = end + 1
		if end = ScanDigits(text, i); end == i {
			return start
		}
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if i = end + 1; i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
		if end = ScanDigits(text, i); end == i {
			return start
		}
	}
	return end
}

// ScanDigits returns the position of the first byte from i on that is not a digit.
func ScanDigits(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if marks := nonDigits(word(text, i)); marks != 0 {
			return i + firstMark(marks)
		}
	}
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}
