package tools

import (
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/schema"
)

// Configure takes the agent's options, of which it reads tools, toolTimeout and autoContinue.
func (d *Dispatcher) Configure(options *jsonv.Value) { d.options = options }

func (d *Dispatcher) tool(name string) *jsonv.Value {
	var found *jsonv.Value
	for _, member := range d.options.Get("tools").Members() {
		if member.Value.GetStr("name") == name {
			found = member.Value
		}
	}
	return found
}

func isFrontend(tool *jsonv.Value) bool { return tool.GetStr("type") == "frontend" }

// IsFrontend reports whether the app runs the tool with that name.
func (d *Dispatcher) IsFrontend(name string) bool { return isFrontend(d.tool(name)) }

// RequiresArgs reports whether the schema of the tool with that name rules out {}.
func (d *Dispatcher) RequiresArgs(name string) bool {
	return d.tool(name).Get("parameters").Get("required").Len() > 0
}

// WriteTools writes the tools that a request advertises.
func (d *Dispatcher) WriteTools(w *jsonv.Writer) {
	w.Open('[')
	for _, member := range d.options.Get("tools").Members() {
		tool := member.Value
		if !isFrontend(tool) {
			continue
		}
		w.Open('{').Field("name", tool.Get("name")).StrField("description", tool.GetStr("description")).Key("parameters")
		if parameters := tool.Get("parameters"); parameters.Kind() == jsonv.Object {
			w.Value(parameters)
		} else {
			w.Literal(`{"type":"object","properties":{}}`)
		}
		w.Close('}')
	}
	w.Close(']')
}

func validatesItself(tool *jsonv.Value) bool { return tool.Get("validates").IsTrue() }

func checkArgs(tool *jsonv.Value, call *history.Part) string {
	if large := jsonv.LargeInteger(call.Args); large != nil {
		return "the integer " + jsonv.Excerpt(large.Text()) + " is too large for JavaScript. Give it as a string"
	}
	if validatesItself(tool) {
		return ""
	}
	return schema.Check(tool.Get("parameters"), call.Args)
}

func waitsFor(tool *jsonv.Value) string {
	switch {
	case tool.Get("needsApproval").IsTrue():
		return "approval"
	case !tool.Get("hasHandler").IsTrue():
		return "result"
	}
	return ""
}

func (d *Dispatcher) toolTimeout() int { return d.options.Get("toolTimeout").Int(defaultTimeout) }

func (d *Dispatcher) timeoutOf(call *history.Part) int {
	return d.tool(call.Name).Get("timeout").Int(d.toolTimeout())
}
