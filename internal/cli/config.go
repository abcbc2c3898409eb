package cli

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v4"

	"orderd/internal/limits"
)

// configFile is the --config file. It gives kong the values of flags that are set nowhere else.
type configFile struct {
	path     string
	keys     []*yaml.Node
	settings map[string]*yaml.Node
}

func loadConfig(path string) (*configFile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseConfig(path, text)
}

func parseConfig(path string, text []byte) (*configFile, error) {
	var documents []yaml.Node
	if err := yaml.Load(text, &documents, yaml.WithAllDocuments()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c := &configFile{path: path, settings: map[string]*yaml.Node{}}
	for _, document := range documents {
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && (root.Kind != yaml.ScalarNode || root.ShortTag() != "!!null") {
			return nil, c.fault(root, "the file must be lines like `listen: 127.0.0.1:8080`")
		}
		for pair := range slices.Chunk(root.Content, 2) {
			if c.settings[pair[0].Value] != nil {
				return nil, c.fault(pair[0], "%s is set twice", pair[0].Value)
			}
			c.keys, c.settings[pair[0].Value] = append(c.keys, pair[0]), pair[1]
		}
	}
	return c, nil
}

func (c *configFile) fault(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", c.path, at.Line, fmt.Sprintf(format, args...))
}

func (c *configFile) limits() limits.Config {
	return limits.Config{File: c.path, Limits: c.settings["limits"], RouteLimits: c.settings["route_limits"]}
}

// settingOf returns a flag's key in the file. A flag that has no variable is an argument of one run, not a setting.
func settingOf(flag *kong.Flag) string {
	if len(flag.Envs) == 0 || flag.Name == "config" {
		return ""
	}
	return strings.ReplaceAll(flag.Name, "-", "_")
}

// Validate refuses unknown keys, which kong would ignore. One file may serve all commands.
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
	var faults []error
	for _, key := range c.keys {
		if !slices.Contains(known, key.Value) {
			faults = append(faults, c.fault(key, "unknown key %q; the keys are %s", key.Value, strings.Join(known, ", ")))
		}
	}
	return errors.Join(faults...)
}

// Resolve stands back for a variable, which kong would let the file beat.
func (c *configFile) Resolve(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	node := c.settings[settingOf(flag)]
	if node == nil || node.ShortTag() == "!!null" || settingOf(flag) == "" || os.Getenv(flag.Envs[0]) != "" {
		return nil, nil //nolint:nilnil // how a resolver says that it has no value
	}
	values := make([]string, 1)
	err := node.Decode(&values[0])
	if err != nil && flag.IsSlice() {
		err = node.Decode(&values)
	}
	if err != nil {
		return nil, c.fault(node, "%s must be a single value", settingOf(flag))
	}
	// A trial parse, as kong's own error would not give the line.
	value := strings.Join(values, ",")
	trial := &kong.DecodeContext{Value: flag.Value, Scan: kong.Scan().PushTyped(value, kong.FlagValueToken)}
	if err := flag.Mapper.Decode(trial, reflect.New(flag.Target.Type()).Elem()); err != nil {
		return nil, c.fault(node, "%s: %v", settingOf(flag), err)
	}
	return value, nil
}
