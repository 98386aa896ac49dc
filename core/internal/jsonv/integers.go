package jsonv

import "strconv"

const largestSafeInteger = "9007199254740991"

// LargeIntegers lists the integers in v that JavaScript may round, each as [digits, ...path], or returns nil.
func LargeIntegers(v *Value) (found *Value) {
	var search func(v *Value, path []string)
	search = func(v *Value, path []string) {
		switch {
		case v.Kind() == String || v == nil || v.text != nil && !hasManyDigits(v.text):
		case v.kind == Number && isLargeInteger(v.text):
			entry := Appended(nil, Raw(String, v.text))
			for _, key := range path {
				entry.Push(NewString(key))
			}
			found = Appended(found, entry)
		default:
			for i, member := range v.Members() {
				if member.Value.kind == String {
					continue
				}
				if v.kind == Array {
					member.Key = strconv.Itoa(i)
				}
				search(member.Value, append(path, member.Key))
			}
		}
	}
	search(v, nil)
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

// RestoreIntegers puts back those of LargeIntegers that are still in their places, and have only been rounded.
func RestoreIntegers(root, integers *Value) {
	for _, entry := range integers.Members() {
		path, at := entry.Value.Members(), root
		for _, step := range path[min(1, len(path)):] {
			if index, err := strconv.Atoi(step.Value.Str()); err == nil && at.Kind() == Array && uint(index) < uint(at.Len()) {
				at = at.At(index)
			} else {
				at = at.Get(step.Value.Str())
			}
		}
		if at.Kind() != Number {
			continue
		}
		if exact, _ := ParseEscaped(path[0].Value.Text()); exact.Kind() == Number && exact.Float(0) == at.Float(0) {
			at.text = exact.text
		}
	}
}
