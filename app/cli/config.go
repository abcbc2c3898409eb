package cli

import (
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v4"

	"orderd/internal/limits"
	"orderd/internal/yamlfile"
)

// configFile is the --config file. It gives kong the values of flags that are set nowhere else.
type configFile struct {
	yamlfile.Reader

	entries []yamlfile.Entry
}

func loadConfig(path string) (*configFile, error) {
	text, err := yamlfile.Load(path)
	if err != nil {
		return nil, err
	}
	return parseConfig(path, text)
}

func parseConfig(path string, text []byte) (*configFile, error) {
	c := &configFile{Reader: yamlfile.Reader{File: path}}
	c.entries = c.Entries(c.Document(text), "the file")
	return c, c.Err()
}

func (c *configFile) setting(key string) *yaml.Node {
	for _, e := range c.entries {
		if e.Key.Value == key {
			return e.Value
		}
	}
	return nil
}

func (c *configFile) limits() limits.Config {
	return limits.Config{File: c.File, Limits: c.setting("limits"), RouteLimits: c.setting("route_limits")}
}

// settingOf returns a flag's key in the file. A flag that has no variable is an argument of one run, not a setting.
func settingOf(flag *kong.Flag) string {
	if len(flag.Envs) == 0 || flag.Name == "config" {
		return ""
	}
	return strings.ReplaceAll(flag.Name, "-", "_")
}

// Validate refuses unknown keys, which kong would ignore, and reports them with the mistakes that Resolve has noted.
// One file may serve all commands.
func (c *configFile) Validate(app *kong.Application) error {
	known := []string{"limits", "route_limits"}
	for _, command := range app.Leaves(false) {
		for _, flag := range command.Flags {
			if setting := settingOf(flag); setting != "" && !slices.Contains(known, setting) {
				known = append(known, setting)
			}
		}
	}
	slices.Sort(known)
	for _, e := range c.entries {
		if !slices.Contains(known, e.Key.Value) {
			c.Failf(e.Key.Line, "unknown key %q; use one of: %s", e.Key.Value, strings.Join(known, ", "))
		}
	}
	return c.Err()
}

// Resolve stands back for a variable, which kong would let the file beat.
//
//nolint:nilnil // how a resolver says that it has no value
func (c *configFile) Resolve(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	key, before := settingOf(flag), c.Mistakes()
	node := c.setting(key)
	// Empty text means "not set", as in a variable.
	if key == "" || node == nil || (node.Kind == yaml.ScalarNode && node.Value == "") || os.Getenv(flag.Envs[0]) != "" {
		return nil, nil
	}
	items := []*yaml.Node{node}
	if flag.IsSlice() {
		items = c.Items(node, key)
	}
	var values []string
	for _, item := range items {
		values = append(values, c.Text(item, key))
	}
	if c.Mistakes() > before {
		return nil, nil
	}
	// A trial parse, as kong's own error would not give the line.
	value := strings.Join(values, ",")
	trial := &kong.DecodeContext{Value: flag.Value, Scan: kong.Scan().PushTyped(value, kong.FlagValueToken)}
	if err := flag.Mapper.Decode(trial, reflect.New(flag.Target.Type()).Elem()); err != nil {
		c.Failf(node.Line, "%s: %v", key, err)
		return nil, nil
	}
	return value, nil
}
