package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/host"
)

const agent = 1

// job is one turn: the history before it, the send command, and the chunks of the response.
type job struct {
	Name    string
	History json.RawMessage
	Send    json.RawMessage
	Chunks  [][]byte
}

type result struct {
	Name    string         `json:"name"`
	Engine  string         `json:"engine"`
	Ms      float64        `json:"ms"`
	State   map[string]any `json:"state"`
	Request string         `json:"request"`
}

// player times an engine alone. The Go host's mirror is made for tests, and copies a text at
// each append, so replies are kept while the clock runs and applied afterwards.
type player struct {
	name   string
	engine host.Engine

	elapsed time.Duration
	kept    []core.Reply
	bytes   []byte
}

// Call gives the session the replies that have been kept, in place of the engine's.
func (p *player) Call(int, int, []byte, float64) core.Reply {
	reply := p.kept[0]
	p.kept = p.kept[1:]
	return reply
}

// feed passes the inputs to the engine against the clock, and then the replies to the session.
func (p *player) feed(session *host.Session, channel int, inputs ...[]byte) error {
	p.kept, p.bytes = make([]core.Reply, 0, len(inputs)), p.bytes[:0]
	start := time.Now()
	for _, input := range inputs {
		reply := p.engine.Call(agent, channel, input, 0)
		p.kept = append(p.kept, core.Reply{Kind: reply.Kind, Data: p.keep(reply.Data), Body: p.keep(reply.Body)})
	}
	p.elapsed += time.Since(start)
	for range inputs {
		if _, err := session.Call(channel, nil); err != nil {
			return err
		}
	}
	return nil
}

// keep copies into a buffer that is reused, as a reply lasts only until the next call.
func (p *player) keep(data []byte) []byte {
	p.bytes = append(p.bytes, data...)
	return p.bytes[len(p.bytes)-len(data):]
}

func (p *player) play(work job) (result, error) {
	defer p.engine.Call(agent, core.Dispose, nil, 0)
	session := host.NewSession(p, agent)
	opening := fmt.Appendf(nil, `{"do":"importThread","saved":{"version":%d,"threadId":"t","messages":%s}}`, core.FormatVersion, work.History)
	if err := p.feed(session, core.Command, opening, []byte(`{"do":"configure"}`)); err != nil {
		return result{}, err
	}
	p.elapsed = 0
	if err := p.feed(session, core.Command, work.Send); err != nil {
		return result{}, err
	}
	request, err := requestOf(session)
	if err != nil {
		return result{}, err
	}
	err = errors.Join(
		p.feed(session, core.Command, fmt.Appendf(nil, `{"do":"head","id":%d,"status":200,"contentType":"text/event-stream"}`, request.ID)),
		p.feed(session, request.ID, work.Chunks...),
		p.feed(session, core.Command, fmt.Appendf(nil, `{"do":"end","id":%d}`, request.ID)),
	)
	return result{work.Name, p.name, p.elapsed.Seconds() * 1000, session.State(), string(request.Body)}, err
}

func requestOf(session *host.Session) (host.Effect, error) {
	for effect, ok := session.NextEffect(); ok; effect, ok = session.NextEffect() {
		if effect.Do == "request" {
			return effect, nil
		}
	}
	return host.Effect{}, errors.New("send made no request")
}
