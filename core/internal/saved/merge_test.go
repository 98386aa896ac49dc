package saved_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/saved"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMergeJoinsTwoTabsChanges(t *testing.T) {
	declined, reasoned := `{"error":"`+history.Declined+`"}`, `{"error":"`+history.Declined+` Too dear."}`
	for name, c := range map[string]struct{ base, first, second, want string }{
		"different members":       {`{"a":0,"b":0}`, `{"a":1,"b":0}`, `{"a":0,"b":2}`, `{"a":1,"b":2}`},
		"one member":              {`{"a":0}`, `{"a":1}`, `{"a":2}`, `{"a":1}`},
		"removed and changed":     {`{"a":0}`, `{}`, `{"a":2}`, `{"a":2}`},
		"removed and left alone":  {`{"a":0,"b":0}`, `{"b":0}`, `{"a":0,"b":2}`, `{"b":2}`},
		"items with ids":          {`[{"id":1}]`, `[{"id":1,"x":1}]`, `[{"id":1},{"id":2}]`, `[{"id":1,"x":1},{"id":2}]`},
		"a reason given second":   {`{}`, declined, reasoned, reasoned},
		"a reason given at first": {`{}`, reasoned, declined, reasoned},
	} {
		t.Run(name, func(t *testing.T) {
			parse := func(text string) *jsonv.Value {
				value, err := jsonv.Parse([]byte(text))
				require.Nil(t, err)
				return value
			}
			assert.JSONEq(t, c.want, string(saved.Merge(parse(c.base), parse(c.first), parse(c.second)).Encode()))
		})
	}
}
