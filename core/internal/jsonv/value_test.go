package jsonv_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEqual(t *testing.T) {
	for name, test := range map[string]struct {
		a, b  string
		equal bool
	}{
		"other key order":      {`{"a":1,"b":[2]}`, `{ "b":[2], "a":1 }`, true},
		"other escapes":        {`"é/"`, `"\u00e9\/"`, true},
		"other number forms":   {`[1,0,100]`, `[1.0,-0,1e2]`, true},
		"empty strings":        {`""`, `""`, true},
		"other item order":     {`[1,2]`, `[2,1]`, false},
		"other keys with null": {`{"a":null}`, `{"b":null}`, false},
		"one more key":         {`{"a":1}`, `{"a":1,"b":2}`, false},
		"a number as a string": {`1`, `"1"`, false},
		"true and false":       {`true`, `false`, false},
		"empty containers":     {`[]`, `{}`, false},
	} {
		a, b := jsontest.Parse(t, test.a), jsontest.Parse(t, test.b)
		assert.Equal(t, test.equal, jsonv.Equal(a, b), name)
		assert.Equal(t, test.equal, jsonv.Equal(b, a), name)
	}
}

func TestMissingValueReadsAsEmpty(t *testing.T) {
	missing := jsontest.Parse(t, `[1]`).Get("a").Get("b")
	assert.Equal(t, jsonv.Missing, missing.Kind())
	assert.Equal(t, 7, missing.Int(7))
	assert.Empty(t, missing.Str())
	assert.Zero(t, missing.Len())
	assert.Nil(t, missing.Clone())
	assert.Equal(t, "null", string(missing.Encode()))
}

func TestIntOfHugeNumbers(t *testing.T) {
	assert.Equal(t, math.MaxInt32, jsontest.Parse(t, `1e999`).Int(0))
	assert.Equal(t, math.MinInt32, jsontest.Parse(t, `-3e9`).Int(0))
}

func TestEditsToAnObjectLargeEnoughForAnIndex(t *testing.T) {
	object, want := jsonv.NewObject(), map[string]any{}
	for i := range 40 {
		key := strconv.Itoa(i)
		object.SetStr(key, key)
		want[key] = key
	}
	assert.Equal(t, "3", object.Take("3").Str())
	assert.Equal(t, "39", object.GetStr("39"))
	object.Set("first", jsonv.True())
	object.SetStr("20", "").SetStr("21", "changed")
	delete(want, "3")
	delete(want, "20")
	want["first"], want["21"] = true, "changed"
	assert.Equal(t, want, plain(object))
}

func TestRandomEditsToAWideArray(t *testing.T) {
	random, array, want := rand.New(rand.NewPCG(1, 2)), jsonv.NewArray(), []int{}
	for n := range 20_000 {
		at, growing := random.IntN(len(want)+1), n/500%2 == 0
		if random.IntN(4) == 0 {
			at = max(len(want)-1, 0)
		}
		switch choice := random.IntN(100); {
		case choice == 0:
			for i, member := range array.Members() {
				require.Equal(t, want[i], member.Value.Int(-1))
			}
		case choice < 10:
			array.Push(jsonv.NewInt(n))
			want = append(want, n)
		case at == len(want) || choice < 30 || growing && choice < 60:
			array.Insert(at, jsonv.NewInt(n))
			want = slices.Insert(want, at, n)
		case choice < 90:
			array.Remove(at)
			want = slices.Delete(want, at, at+1)
		default:
			require.Equal(t, want[at], array.At(at).Int(-1))
			array.Replace(at, jsonv.NewInt(n))
			want[at] = n
		}
		require.Equal(t, len(want), array.Len())
	}
}

func TestRandomEditsToAWideObject(t *testing.T) {
	random, object, want := rand.New(rand.NewPCG(1, 2)), jsonv.NewObject(), map[string]any{}
	for n := range 20_000 {
		key, growing := strconv.Itoa(random.IntN(80)), n/500%2 == 0
		switch choice := random.IntN(100); {
		case choice == 0:
			require.Equal(t, max(object.Size(), len("{}")), len(object.Encode()))
			require.Equal(t, want, plain(object))
		case choice < 10 || growing && choice < 70:
			object.SetStr(key, "is "+key)
			want[key] = "is " + key
		default:
			require.Equal(t, want[key] != nil, object.Take(key) != nil)
			delete(want, key)
		}
		require.Equal(t, len(want), object.Len())
	}
}

func TestEditsToACloneOrAStringLeaveTheSourceAlone(t *testing.T) {
	const text = `{"list":[{"a":"b"},"c"]}`
	source := jsontest.Parse(t, text)
	for range 2 { // first as text, then taken apart
		clone := source.Clone()
		clone.Get("list").At(0).Get("a").Extend([]byte("more"))
		clone.Get("list").Push(jsonv.True())
		assert.JSONEq(t, `{"list":[{"a":"bmore"},"c",true]}`, string(clone.Encode()))
		assert.Equal(t, fixture.Decode(t, []byte(text)), plain(source))
	}
}

func TestWithinCountsContainersReadOrNot(t *testing.T) {
	value := jsontest.Parse(t, `{"a":[{"b":"[[[["}]}`)
	for range 2 {
		assert.True(t, value.Within(3))
		assert.False(t, value.Within(2))
		plain(value)
	}
}

func TestWithinKnowsTheDepthOfEachParsedMember(t *testing.T) {
	root, err := jsonv.Parser{Depth: jsonv.MaxDepth, WillRead: func(string) bool { return false }}.Parse([]byte(`{"a":[[],[{"b":[]}],[]],"c":{}}`))
	require.Nil(t, err)
	for key, depth := range map[string]int{"a": 4, "c": 1} {
		for _, value := range []*jsonv.Value{root.Get(key), root.Get(key).Clone()} {
			assert.True(t, value.Within(depth), key)
			assert.False(t, value.Within(depth-1), key)
		}
	}
}
