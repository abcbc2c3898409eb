package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"orderd/internal/yamlfile"
)

const small = `initial: open
states:
  open:
    editable: true
    timeout: {after: 90m, apply: close}
  closed:
transitions:
  close:
    from: [open]
    to: closed
    roles: [backend]
    effect: settle
    guards:
      - code: big
        require: total < 100
        message: Trop élevé.
  touch: {from: open, to: open}
`

func parse(t *testing.T, src string) *Workflow {
	t.Helper()
	w, err := Parse("shop.yaml", []byte(src))
	require.NoError(t, err)
	return w
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	crlf := strings.ReplaceAll(small, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		s, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		return s
	}
	for name, src := range map[string]string{
		"plain": small, "BOM": "\ufeff" + small, "CRLF": crlf, "markers": "---\n" + small + "---\n",
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"aliases": strings.NewReplacer("initial: open", "initial: &first open", "[open]", "[*first]").Replace(small),
	} {
		path := filepath.Join(t.TempDir(), "shop.yaml")
		require.NoError(t, os.WriteFile(path, []byte(src), 0o600))
		w, err := Load(path)
		require.NoError(t, err, name)
		got, err := json.Marshal(w)
		require.NoError(t, err)
		assert.JSONEq(t, `{"initial": "open",
			"states": [{"name": "open", "editable": true, "timeout": {"after_ms": 5400000, "apply": "close"}},
				{"name": "closed", "editable": false, "timeout": null}],
			"transitions": [{"name": "close", "from": ["open"], "to": "closed", "roles": ["backend"], "effect": "settle",
					"guards": [{"code": "big", "require": "total < 100", "message": "Trop élevé."}]},
				{"name": "touch", "from": ["open"], "to": "open", "roles": [], "effect": null, "guards": []}]}`, string(got), name)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"initial: open", "initial: opne", `:1: unknown state "opne"; use one of: open, closed`},
		{"initial: open", "", `:1: the workflow needs "initial"`},
		{"editable: true", "editible: true", `:4: unknown key "editible" in state open; use one of: editable, timeout`},
		{"editable: true", "editable: maybe", `:4: editable must be true or false`},
		{"90m", "7d", `:5: after is "7d"; write a duration`},
		{"90m", "0s", `:5: after is "0s"`},
		{"apply: close", "apply: shut", `:5: unknown transition "shut"; use one of: close, touch`},
		{"90m, apply: close", "59s, apply: touch", `:5: timeouts lead from "open" back to it in under a minute`},
		{"  closed:\n", "  closed: {timeout: {after: 1s, apply: close}}\n", `:6: the timeout applies close, which does not leave "closed"`},
		{"  closed:\n", "  closed:\n  lost:\n", `:7: state "lost" cannot be reached from "open"`},
		{"  closed:\n", "  closed: {}\n  closed:\n", `:7: states has "closed" twice, first on line 6`},
		{"[open]", "[open, open]", `:9: state "open" is listed twice`},
		{"[open]", "[]", `:9: transition close starts from no state`},
		{"[open]", "[open, closed]", `:8: settling with close leads back to "closed"`},
		{"to: closed", "to: [closed]", `:10: the state must be a single value`},
		{"[backend]", "[packer]", `:11: unknown role "packer"; use one of: admin, backend,`},
		{"settle", "refund", `:12: unknown effect "refund"; use one of: settle, void`},
		{"total < 100", "totl < 100", `:15: guard big: unknown name totl`},
		{"total < 100", "total + 1", `:15: guard big: expected bool`},
		{"total < 100", `total < "100"`, `:15: guard big: invalid operation`},
		{"total < 100", "any(lines, .price > 1)", `:15: guard big: type workflow.Line has no field price`},
		{"total < 100", "! (total < 100)", `:15: require starts with !`},
		{"total < 100", "!(total<100) && true", `:15: `},
		{"        message: Trop élevé.\n", "", `:14: a guard of close needs "message"`},
		{"élevé.\n", "x\n      - {code: big, require: true, message: x}\n", `:17: transition close has two guards with the code "big"`},
		{"élevé.\n", "x\n      - {code: b, require: true, message: No, sorry}\n", `:17: unknown key "sorry" in a guard of close; inside { }`},
		{"touch:", "a/b:", `:17: "a/b" cannot be a transition's name`},
		{"{from: open, to: open}", "open", `:17: transition touch must be a mapping`},
		{"to: open}\n", "to: open}\n---\ninitial: x\n", `:19: a second YAML document`},
		{"    to: closed", "\tto: closed", `:10: not valid YAML`},
		{"élevé", "\xe9lev\xe9", `:16: not valid YAML`},
		{small, "initial: a\nstates: {}\ntransitions: {}", `:2: states is empty`},
		{small, strings.Repeat("#", yamlfile.MaxSize+1), `:1: the file is larger than 1 MiB`},
	} {
		_, err := Parse("shop.yaml", []byte(strings.Replace(small, c.old, c.with, 1)))
		if assert.ErrorContains(t, err, "shop.yaml"+c.want) {
			assert.NotContains(t, err.Error(), "\n", "one mistake makes one message")
		}
	}
}

func TestACircleOfTimeoutsTakesAMinuteOrMore(t *testing.T) {
	for after, valid := range map[string]bool{"29s": false, "30s": true} {
		_, err := Parse("shop.yaml", []byte(`initial: a
states: {a: {timeout: {after: 30s, apply: ab}}, b: {timeout: {after: `+after+`, apply: ba}}}
transitions: {ab: {from: a, to: b}, ba: {from: b, to: a}}`))
		assert.Equal(t, valid, err == nil, "%s: %v", after, err)
	}
}

func TestInvisibleIndentationIsNamed(t *testing.T) {
	_, err := Parse("shop.yaml", []byte(strings.ReplaceAll(small, "  ", "\t")))
	assert.ErrorContains(t, err, "the file has tabs")
}

func TestAllMistakesAreReportedInFileOrder(t *testing.T) {
	_, err := Parse("shop.yaml", []byte(strings.NewReplacer("initial: open", "initial: x", "90m", "soon", "backend", "boss").Replace(small)))
	require.Error(t, err)
	assert.Regexp(t, `^shop.yaml:1: .*\nshop.yaml:5: .*\nshop.yaml:11: .*$`, err.Error())
}

func FuzzParse(f *testing.F) {
	example, err := os.ReadFile("../examples/workflow.yaml")
	require.NoError(f, err)
	for _, seed := range [][]byte{builtin, example, []byte(small), nil, []byte("&a {states: *a}"), []byte("[]")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		w, err := Parse("f", src)
		if err != nil {
			require.Regexp(t, `^f:[1-9]\d*: `, err.Error())
			return
		}
		require.NotNil(t, w.State(w.Initial))
		for _, s := range w.States {
			for _, tr := range w.Leaving(s.Name) {
				if to, blockers := w.Fire(tr, &Facts{Status: s.Name}); blockers == nil {
					require.Equal(t, tr.To, to)
				}
			}
		}
		_, err = json.Marshal(w)
		require.NoError(t, err)
		require.Contains(t, w.Mermaid()+w.Dot(), w.Initial)
	})
}
