package shape

import (
	"slices"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Cleaner checks values and repairs them in place.
type Cleaner struct {
	// Report is told of each repair, and forbids it by returning an error.
	Report func(Problem, string) *fault.Error

	// Respell reads names and known values in another spelling, and reports each as an UnknownField.
	Respell bool
	// KeepUnknown leaves the members that a shape does not declare.
	KeepUnknown bool

	// Forbidden is set when the error that Clean returned came from Report.
	Forbidden bool

	fromApp bool
	path    []step
}

type step struct {
	key   string
	index int
}

// Clean reports false if v is of a kind that s does not know, and so must be dropped.
func (c *Cleaner) Clean(v *jsonv.Value, s *Shape, name string) (bool, *fault.Error) {
	c.path, c.Forbidden = c.path[:0], false
	return c.member(v, s, step{key: name})
}

func (c *Cleaner) member(v *jsonv.Value, s *Shape, at step) (bool, *fault.Error) {
	c.path = append(c.path, at)
	keep, err := c.clean(v, s)
	c.path = c.path[:len(c.path)-1]
	return keep, err
}

func (c *Cleaner) describe(key, problem string) string {
	where := c.path[0].key
	for _, at := range c.path[1:] {
		if at.key == "" {
			at.key = strconv.Itoa(at.index)
		}
		where += "/" + at.key
	}
	if key != "" {
		where += "/" + key
	}
	return where + " " + problem
}

func (c *Cleaner) report(problem Problem, message string) *fault.Error {
	err := c.Report(problem, message)
	c.Forbidden = err != nil
	return err
}

// repair is report for a member that is unknown or absent, which in what an app gives is nothing to put in words.
func (c *Cleaner) repair(problem Problem, key, what string) *fault.Error {
	if c.fromApp {
		return nil
	}
	return c.report(problem, c.describe(key, what))
}

func (c *Cleaner) unknown(key, value string) (bool, *fault.Error) {
	return false, c.report(UnknownValue, c.describe(key, `has the unknown value "`+value+`"`))
}

func (c *Cleaner) clean(v *jsonv.Value, s *Shape) (bool, *fault.Error) {
	kind := v.Kind()
	switch {
	case s.Kind == jsonv.Missing:
		return true, nil
	case kind == jsonv.Array && s.Item != nil && (s.Valid == nil || s.Valid(v)):
		return true, c.items(v, s.Item)
	case kind != s.Kind || s.Valid != nil && !s.Valid(v):
		return false, fault.Invalid(c.describe("", "must be "+s.expected()+", but is "+jsonv.Excerpt(v.Encode())))
	case s.Upgrade != nil:
		s.Upgrade(v)
	}
	if s.Cases != nil {
		return c.union(v, s)
	} else if s.Fields != nil {
		return c.record(v, s)
	}
	for _, known := range s.OneOf {
		if c.means(v, known) {
			return true, nil
		}
	}
	if s.OneOf != nil {
		return c.unknown("", v.Str())
	}
	return true, nil
}

func (c *Cleaner) items(list *jsonv.Value, item *Shape) *fault.Error {
	for i, dropped := 0, 0; i < list.Len(); i++ {
		keep, err := c.member(list.At(i), item, step{index: i + dropped})
		if err != nil {
			return err
		}
		if !keep {
			list.Remove(i)
			i, dropped = i-1, dropped+1
		}
	}
	return nil
}

func (c *Cleaner) union(v *jsonv.Value, s *Shape) (bool, *fault.Error) {
	tag := v.Get(s.Tag)
	if tag == nil && c.Respell {
		tag = Spelled(v, s.Tag)
	}
	if tag.Kind() != jsonv.String {
		return false, fault.Invalid(c.describe(s.Tag, "must be a string"))
	}
	stated := tag.Str()
	for _, option := range s.Cases {
		if jsonv.SameKey(option.Tag, stated) {
			return c.record(v, option.Shape)
		}
	}
	for _, option := range s.Cases {
		if c.means(tag, option.Tag) {
			return c.record(v, option.Shape)
		}
	}
	return c.unknown(s.Tag, stated)
}

func (c *Cleaner) record(v *jsonv.Value, s *Shape) (bool, *fault.Error) {
	members, intact := v.Members(), true
	for i := range members {
		name, value := members[i].Key, members[i].Value
		field := s.Field(name)
		if field == nil && c.Respell {
			field = c.respell(v, name, s)
		}
		keep, err := s.Open, (*fault.Error)(nil)
		if field != nil && field.Shape == &Text && value.Kind() == jsonv.String { // as most are
			continue
		} else if field != nil {
			name = field.Name
			keep, err = c.field(v, value, field)
		} else if !keep {
			keep, err = c.KeepUnknown, c.repair(UnknownField, name, "is not part of AG-UI 1.0")
		}
		if err != nil || !keep && field != nil && field.Need&Required == Required {
			return false, err
		}
		if !keep && intact { // a removal moves the others
			members, intact = slices.Clone(members), false
		}
		if !keep {
			v.Take(name)
		}
	}
	for i := range len(s.Fields) + len(s.Shared) {
		field := s.fieldAt(i)
		if field.Need&(Expected|Wanted) == 0 || v.Get(field.Name) != nil {
			continue
		}
		if field.Need&Required == Required {
			return false, fault.Invalid(c.describe(field.Name, "is missing"))
		}
		if err := c.repair(Absent, field.Name, "is missing"); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *Cleaner) field(record, value *jsonv.Value, field *Field) (bool, *fault.Error) {
	nullIsData := field.Shape == &Any && field.Need&Expected != 0
	if value.Kind() == jsonv.Null && field.Need&Required != Required && !nullIsData {
		if field.Need&Nullable != 0 {
			return false, nil
		}
		return false, c.repair(Absent, field.Name, "is null")
	}
	keep, err := c.member(value, field.Shape, step{key: field.Name})
	switch {
	case err == nil || c.Forbidden:
		return keep, err
	case field.Shape.Stringify:
		record.Set(field.Name, value.Stringify())
		return true, c.report(BadValue, err.Message)
	case field.Need&Vital != 0:
		return false, err
	}
	return false, c.report(BadValue, err.Message)
}

// FromApp is the Report for what an app hands in: it may leave things out and
// add its own fields, but nothing that it gave is dropped without an error.
func FromApp(problem Problem, message string) *fault.Error {
	if problem == UnknownField || problem == Absent {
		return nil
	}
	return fault.Invalid(message)
}

// ForApp returns a cleaner for values from the app.
func ForApp() Cleaner { return Cleaner{Report: FromApp, fromApp: true, path: make([]step, 0, 4)} }

// Check cleans a value from the app.
func Check(v *jsonv.Value, s *Shape, name string) *fault.Error {
	cleaner := ForApp()
	if v == nil {
		return fault.Invalid(name + " is missing")
	}
	_, err := cleaner.Clean(v, s, name)
	return err
}
