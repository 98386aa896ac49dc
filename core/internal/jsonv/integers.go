package jsonv

import "strconv"

const largestSafeInteger = "9007199254740991"

// EachLargeInteger visits the integers in v, which lies at path, that JavaScript may round.
func EachLargeInteger(v *Value, path []string, visit func(number *Value, path []string)) {
	switch {
	case v.Kind() == String || v == nil || v.text != nil && !hasManyDigits(v.text):
	case v.kind == Number && isLargeInteger(v.text):
		visit(v, path)
	default:
		for i, member := range v.Members() {
			if member.Value.kind == String {
				continue
			}
			if v.kind == Array {
				member.Key = strconv.Itoa(i)
			}
			EachLargeInteger(member.Value, append(path, member.Key), visit)
		}
	}
}

// LargeInteger returns one of those, or nil.
func LargeInteger(v *Value) (found *Value) {
	EachLargeInteger(v, nil, func(number *Value, _ []string) { found = number })
	return found
}

func isLargeInteger(number []byte) bool {
	if number[0] == '-' {
		number = number[1:]
	}
	return ScanDigits(number, 0) == len(number) &&
		(len(number) > len(largestSafeInteger) || len(number) == len(largestSafeInteger) && string(number) > largestSafeInteger)
}

// hasManyDigits is true of any text with sixteen digits in a row, as those cover one of the words that it tests.
func hasManyDigits(text []byte) bool {
	for i := 0; i+8 <= len(text); i += 8 {
		if nonDigits(word(text, i)) == 0 {
			return true
		}
	}
	return false
}
