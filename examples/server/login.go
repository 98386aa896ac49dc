package main

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const tokenLifetime = 10 * time.Minute

// login gives a token to anyone who asks. It shows the exchange and the renewal, and protects nothing.
type login struct {
	// key is new at each start, so a restart ends every token.
	key []byte
}

func newLogin() login { return login{key: []byte(rand.Text())} }

func (l login) tokenUntil(expiry int64) string {
	signature := hmac.New(sha256.New, l.key)
	_, _ = fmt.Fprint(signature, expiry)
	return fmt.Sprintf("%d.%x", expiry, signature.Sum(nil))
}

func (l login) accepts(token string) bool {
	digits, _, _ := strings.Cut(token, ".")
	expiry, err := strconv.ParseInt(digits, 10, 64)
	return err == nil && time.Now().Unix() < expiry && hmac.Equal([]byte(token), []byte(l.tokenUntil(expiry)))
}

// exchange takes any code. A real server asks WeChat's code2Session whose it is.
func (l login) exchange(w http.ResponseWriter, request *http.Request) {
	var body struct {
		Code string `json:"code"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, request.Body, 4<<10)).Decode(&body); err != nil || body.Code == "" {
		http.Error(w, "The body needs the code from wx.login.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"token": l.tokenUntil(time.Now().Add(tokenLifetime).Unix())})
}

// checked lets a request with no token through, as the web examples send none.
func (l login) checked(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if token, given := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer "); given && !l.accepts(token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "The token has expired, or is not from this server.", http.StatusUnauthorized)
			return
		}
		next(w, request)
	}
}
