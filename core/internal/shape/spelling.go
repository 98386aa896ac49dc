package shape

import "github.com/agui-wasm/agui-wasm/core/internal/jsonv"

// SameName reports whether two names differ only in case and separators, as tool_call_id and ToolCallId do.
func SameName(a, b string) bool {
	for {
		switch {
		case a != "" && isSeparator(a[0]):
			a = a[1:]
		case b != "" && isSeparator(b[0]):
			b = b[1:]
		case a == "" || b == "":
			return a == b
		case a[0]|0x20 != b[0]|0x20:
			return false
		default:
			a, b = a[1:], b[1:]
		}
	}
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || c == '.' }

// Spelled returns the member of an object that has that name in any spelling.
func Spelled(object *jsonv.Value, name string) *jsonv.Value {
	if exact := object.Get(name); exact != nil {
		return exact
	}
	for _, member := range object.Members() {
		if SameName(member.Key, name) {
			return member.Value
		}
	}
	return nil
}

// respell gives a member of a record the name of the absent field that it is another spelling of, which it returns.
func (c *Cleaner) respell(record *jsonv.Value, key string, s *Shape) *Field {
	for i := range len(s.Fields) + len(s.Shared) {
		if field := s.fieldAt(i); (SameName(field.Name, key) || field.Alias != "" && SameName(field.Alias, key)) && record.Get(field.Name) == nil {
			record.Rename(key, field.Name)
			_ = c.Report(UnknownField, "the field "+key+" is read as "+field.Name)
			return field
		}
	}
	return nil
}

// means reports whether a value is the known one, and puts it in that spelling.
func (c *Cleaner) means(value *jsonv.Value, known string) bool {
	stated := value.Str()
	if stated == known || !c.Respell || !SameName(stated, known) {
		return stated == known
	}
	*value = *jsonv.NewString(known)
	_ = c.Report(UnknownField, `the value "`+stated+`" is read as "`+known+`"`)
	return true
}
