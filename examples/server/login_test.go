package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func postWithToken(handler http.Handler, path, token, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func TestRoutesTakeTheirOwnTokenOrNone(t *testing.T) {
	handler := newAgent(0, roomyLog())
	var given struct{ Token string }
	require.NoError(t, json.Unmarshal(postWithToken(handler, "/agent/login", "", `{"code":"c"}`).Body.Bytes(), &given))
	require.NotEmpty(t, given.Token)
	foreign := newLogin().tokenUntil(time.Now().Add(time.Hour).Unix())

	const body = `{"threadId":"t","runId":"r"}`
	for path, success := range map[string]int{"/agent": 200, "/agent/connect": 200, "/agent/cancel": 204} {
		for token, want := range map[string]int{given.Token: success, "": success, foreign: 401, "nonsense": 401} {
			assert.Equal(t, want, postWithToken(handler, path, token, body).Code, "%s with %q", path, token)
		}
	}
}

func TestATokenExpires(t *testing.T) {
	l, now := newLogin(), time.Now().Unix()
	assert.True(t, l.accepts(l.tokenUntil(now+60)))
	assert.False(t, l.accepts(l.tokenUntil(now-1)))
}

func TestLoginNeedsACode(t *testing.T) {
	for _, body := range []string{"", "{}", `{"code":1}`} {
		assert.Equal(t, http.StatusBadRequest, postWithToken(newAgent(0, roomyLog()), "/agent/login", "", body).Code, body)
	}
}
