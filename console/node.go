package console

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// node is a place in the OpenAPI file. Unlike a decoded map it keeps the author's order, and it follows $ref.
// A place that does not exist is a node too, with nothing in it.
type node struct {
	*yaml.Node
	root *yaml.Node
}

// members yields the keys and values of a mapping.
func (n node) members(yield func(string, node) bool) {
	if n.Node == nil || n.Kind != yaml.MappingNode {
		return
	}
	for i := 0; i < len(n.Content); i += 2 {
		if !yield(n.Content[i].Value, n.child(i+1)) {
			return
		}
	}
}

func (n node) child(i int) node {
	if alias := n.Content[i].Alias; alias != nil {
		return node{alias, n.root}
	}
	return node{n.Content[i], n.root}
}

// own is the value under key, without following $ref.
func (n node) own(key string) node {
	for name, value := range n.members {
		if name == key {
			return value
		}
	}
	return node{}
}

// at descends by keys. A key that stands beside a $ref wins over the same key in its target.
func (n node) at(keys ...string) node {
	for _, key := range keys {
		value := n.own(key)
		if ref := n.own("$ref"); value.Node == nil && ref.Node != nil {
			value = node{n.root, n.root}.at(strings.Split(ref.Value, "/")[1:]...).at(key)
		}
		n = value
	}
	return n
}

func (n node) text(keys ...string) string {
	return strings.Join(n.at(keys...).texts(), " ")
}

func (n node) items() []node {
	if n.Node == nil || n.Kind != yaml.SequenceNode {
		return nil
	}
	items := make([]node, len(n.Content))
	for i := range items {
		items[i] = n.child(i)
	}
	return items
}

// texts reads a list of scalars, or one scalar as a list of one.
func (n node) texts() []string {
	if n.Node != nil && n.Kind == yaml.ScalarNode {
		return []string{n.Value}
	}
	var texts []string
	for _, item := range n.items() {
		texts = append(texts, item.Value)
	}
	return texts
}

// json writes the node as JSON on one line.
func (n node) json() string {
	var parts []string
	switch {
	case n.Node == nil:
		return ""
	case n.Kind == yaml.MappingNode:
		for name, value := range n.members {
			parts = append(parts, strconv.Quote(name)+": "+value.json())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.items() {
			parts = append(parts, item.json())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.ShortTag() == "!!str":
		return strconv.Quote(n.Value)
	default:
		return n.Value
	}
}
