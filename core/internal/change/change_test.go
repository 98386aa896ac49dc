package change_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/stretchr/testify/assert"
)

func TestDiff(t *testing.T) {
	for name, test := range map[string]struct{ before, after, changes string }{
		"another spelling": {`{"a":1,"b":"é"}`, `{"b":"\u00e9","a":1.0}`, ``},
		"one deep member":  {`{"a":{"b":1,"c":2}}`, `{"a":{"b":1,"c":3}}`, `[[0,0,"value","a","c",3]]`},
		"a removed and an added key": {
			`{"a":1}`, `{"b":null}`, `[[3,0,"value","a",null],[0,1,"b",null]]`,
		},
		"another kind":      {`{"a":1}`, `[1]`, `[[0,0,"value",[1]]]`},
		"an item in front":  {`[{"id":1},{"id":2}]`, `[{"id":0},{"id":1},{"id":2}]`, `[[2,0,"value",0,[0,{"id":0}]]]`},
		"a middle item out": {`[{"id":1},{"id":2},{"id":3}]`, `[{"id":1},{"id":3}]`, `[[2,0,"value",1,[1]]]`},
		"an item that changes as it moves": {
			`[{"id":1},{"id":2,"n":1}]`, `[{"id":2,"n":2}]`, `[[0,0,"value",1,"n",2],[2,1,0,[1]]]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			replica := jsontest.NewReplica(t, []byte(test.before))
			replica.Log.Diff(replica.Path(), jsontest.Parse(t, test.before), jsontest.Parse(t, test.after))
			_, reply := replica.Sync(t)
			assert.Equal(t, test.changes, reply)
		})
	}
}

func TestDiffBetweenAnyTwoTextsGivesTheSecond(t *testing.T) {
	texts := []string{
		`[]`, `[1,2,3]`, `[3,[2],1,0]`, `[{"id":1},{"id":1,"a":[1]},{"id":2}]`, `[{"id":2},{"a":1},{"id":1,"a":[]}]`,
		`{}`, `{"":[1],"a":{"b":""}}`, `{"":{"0":1},"a":{"b":"c"}}`, `null`, `""`,
	}
	for _, before := range texts {
		for _, after := range texts {
			replica := jsontest.NewReplica(t, []byte(before))
			replica.Log.Diff(replica.Path(), jsontest.Parse(t, before), jsontest.Parse(t, after))
			replica.Expect(t, jsontest.Parse(t, after))
		}
	}
}

func member(key string) change.Path { return change.Path{change.Key("value"), change.Key(key)} }

func TestTokensInARowBecomePlainText(t *testing.T) {
	const owner = "part"
	replica := jsontest.NewReplica(t, []byte(`{"a":"","b":""}`))
	log := &replica.Log
	reply := func() string {
		_, text := replica.Sync(t)
		return text
	}

	log.StartText(owner, []byte("1"), member("a"), member("b"))
	assert.True(t, log.ContinueText(owner, []byte("2")))
	assert.Equal(t, `[[1,0,"value","a","12"],[1,1,"b",null]]`, reply())

	assert.Empty(t, reply())
	assert.True(t, log.ContinueText(owner, []byte(`\n`)))
	assert.Equal(t, "\n", reply())

	log.Entry().Literal(`{"do":"emit"}`)
	assert.NotEmpty(t, reply())
	assert.True(t, log.ContinueText(owner, []byte("3")))
	assert.Equal(t, "3", reply(), "a list of effects alone leaves the last changes as they were")

	log.Entry().Literal(`{"do":"emit"}`)
	assert.True(t, log.ContinueText(owner, []byte("4")))
	assert.Equal(t, `[{"do":"emit"},"4"]`, reply())

	assert.False(t, log.ContinueText("another part", []byte("lost")))
	log.Set(member("b"), jsonv.True())
	assert.False(t, log.ContinueText(owner, []byte("lost")))
	replica.Expect(t, jsontest.Parse(t, `{"a":"12\n34","b":true}`))
}

func TestRollbackKeepsEarlierTextAndLaterChanges(t *testing.T) {
	replica := jsontest.NewReplica(t, []byte(`{"a":"","b":{}}`))
	log := &replica.Log
	log.StartText("part", []byte("kept"), member("a"))
	mark := log.Mark()
	log.Set(append(member("b"), change.Key("undone")), jsonv.True())
	log.Rollback(mark)
	log.Set(append(member("b"), change.Key("later")), jsonv.True())
	replica.Expect(t, jsontest.Parse(t, `{"a":"kept","b":{"later":true}}`))
}

func TestSetMembers(t *testing.T) {
	for name, test := range map[string]struct{ before, after, changes string }{
		"another spelling":           {`{"a":1,"b":"é"}`, `{"b":"\u00e9","a":1}`, ``},
		"a list is set, not spliced": {`{"a":[1],"b":2}`, `{"a":[1,2],"b":2}`, `[[0,0,"value","a",[1,2]]]`},
		"a removed and an added key": {`{"a":1}`, `{"b":null}`, `[[3,0,"value","a",null],[0,1,"b",null]]`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, held := range []string{test.before, test.after} { // the app may have made the change already
				replica := jsontest.NewReplica(t, []byte(held))
				replica.Log.SetMembers(replica.Path(), jsontest.Parse(t, test.before), jsontest.Parse(t, test.after))
				_, reply := replica.Sync(t)
				assert.Equal(t, test.changes, reply)
				replica.Expect(t, jsontest.Parse(t, test.after))
			}
		})
	}
}
