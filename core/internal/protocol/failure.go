package protocol

import (
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// Where servers put the words of an error, or an object or list that has them. The most telling come first.
var wordKeys = [...]string{
	"message", "msg", "errorMessage", "errmsg", "errorMsg", "errorText", "errorDescription", "detail", "error", "errors", "data", "title",
}

// FailureIn returns the message and the code of an error in any of the shapes that servers give one.
func FailureIn(body *jsonv.Value) (message, code string) {
	if body.Kind() == jsonv.Array && body.Len() > 0 {
		return FailureIn(body.At(0))
	}
	if own := shape.Spelled(body, "code"); own.Kind() == jsonv.String || own.Kind() == jsonv.Number {
		code = own.Stringify().Str()
	}
	for _, key := range wordKeys {
		if inner := shape.Spelled(body, key); inner.Kind() >= jsonv.String {
			if said, innerCode := FailureIn(inner); said != "" && innerCode != "" {
				return said, innerCode
			} else if said != "" {
				return said, code
			}
		}
	}
	return body.Str(), code
}

// isFailure reports whether a frame of no type that we know is an error.
func isFailure(body *jsonv.Value, name string) bool {
	if kind := shape.Spelled(body, "error").Kind(); name == "" && (kind == jsonv.String || kind == jsonv.Object) {
		return len(shape.Spelled(body, "error").Encode()) > len("{}")
	}
	return shape.SameName(name, "error")
}

// asRunError returns the event for a frame that is an error in the server's own shape.
func asRunError(body *jsonv.Value) *jsonv.Value {
	message, code := FailureIn(body)
	if message == "" {
		message = jsonv.Excerpt(body.Encode())
	}
	return jsonv.NewObject().SetStr("type", RunError.String()).SetStr("message", message).SetStr("code", code)
}

// restateFailure moves the words of a RUN_ERROR to its message, if they stand elsewhere.
func restateFailure(body *jsonv.Value) {
	if message, code := FailureIn(body); body.GetStr("message") == "" && message != "" {
		body.SetStr("message", message).SetStr("code", code)
	}
}
