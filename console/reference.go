package console

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// reference is what /docs shows of the OpenAPI file.
type reference struct {
	Intro    string
	Groups   []group
	Schemas  []shape
	Problems []Problem
}

type group struct {
	Name, Description string
	Operations        []operation
}

type operation struct {
	ID, Method, Path, Summary, Description, Curl string
	Parameters, Body, Responses                  []field
	// Problems are particular to the operation. Common has the others that it can give.
	Problems, Common []Problem
}

// CurlOf returns the example of the operation with this id.
func (r reference) CurlOf(id string) (string, error) {
	for _, g := range r.Groups {
		if i := slices.IndexFunc(g.Operations, func(o operation) bool { return o.ID == id }); i >= 0 {
			return g.Operations[i].Curl, nil
		}
	}
	return "", fmt.Errorf("there is no operation %s", id)
}

type shape struct {
	Name, Description string
	Fields            []field
}

// field is one row of a table: a parameter, a member or a response. Schema names the shape that Type links to.
type field struct {
	Name, Type, Schema, Description string
	Required                        bool
}

func newReference(openAPI []byte, problems []Problem) (reference, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(openAPI, &root); err != nil {
		return reference{}, fmt.Errorf("reading the OpenAPI file: %w", err)
	}
	doc := node{root.Content[0], root.Content[0]}
	ref := reference{Intro: doc.text("info", "description"), Problems: problems}
	for _, tag := range doc.at("tags").items() {
		name := tag.text("name")
		ref.Groups = append(ref.Groups, group{Name: name, Description: tag.text("description"), Operations: operations(doc, name, problems)})
	}
	for name, schema := range doc.at("components", "schemas").members {
		if members := fields(schema); len(members) > 0 {
			ref.Schemas = append(ref.Schemas, shape{Name: name, Description: describe(schema), Fields: members})
		}
	}
	return ref, nil
}

func operations(doc node, tag string, problems []Problem) []operation {
	var found []operation
	common := doc.at("components", "schemas", "CommonProblem", "enum").texts()
	for route, item := range doc.at("paths").members {
		for method, op := range item.members {
			if !slices.Contains(op.at("tags").texts(), tag) {
				continue
			}
			o := newOperation(strings.ToUpper(method), route, item, op)
			for _, p := range problems {
				if slices.Contains(op.at("x-problems").texts(), p.Code) {
					o.Problems = append(o.Problems, p)
				} else if slices.Contains(common, p.Code) && canGive(&o, op, p.Code) {
					o.Common = append(o.Common, p)
				}
			}
			found = append(found, o)
		}
	}
	return found
}

// canGive rules out the common problems that need a credential or an input which the operation does not take.
func canGive(o *operation, op node, code string) bool {
	takesBody := o.Method == http.MethodPost || o.Method == http.MethodPatch
	switch code {
	case "unauthorized", "forbidden":
		return !isPublic(op)
	case "too-large":
		return takesBody
	case "invalid-request":
		return takesBody || (!isPublic(op) && slices.ContainsFunc(o.Parameters, func(p field) bool { return p.Type != "integer in path" }))
	default:
		return true
	}
}

func newOperation(method, route string, item, op node) operation {
	parameters := slices.Concat(item.at("parameters").items(), op.at("parameters").items())
	o := operation{
		ID: op.text("operationId"), Method: method, Path: route,
		Summary: op.text("summary"), Description: op.text("description"),
		Body: fields(jsonBody(op).at("schema")), Curl: curl(method, route, parameters, op),
	}
	for _, p := range parameters {
		f := newField(p.text("name"), p.at("schema"), p.text("description"))
		f.Type += " in " + p.text("in")
		f.Required = p.text("required") == "true"
		o.Parameters = append(o.Parameters, f)
	}
	for status, response := range op.at("responses").members {
		if response.at("content", "application/problem+json").Node != nil {
			continue // Routes share these, so their texts name problems that this one cannot give.
		}
		f := field{Name: status, Description: response.text("description")}
		f.Type, f.Schema = typeOf(response.at("content", "application/json", "schema"))
		o.Responses = append(o.Responses, f)
	}
	return o
}

func fields(schema node) []field {
	var found []field
	for _, choice := range schema.at("oneOf").items() {
		found = append(found, newField("either", choice, ""))
	}
	required := schema.at("required").texts()
	for name, property := range schema.at("properties").members {
		f := newField(name, property, "")
		f.Required = slices.Contains(required, name)
		found = append(found, f)
	}
	return found
}

func newField(name string, schema node, description string) field {
	f := field{Name: name, Description: description + " " + describe(schema)}
	f.Type, f.Schema = typeOf(schema)
	return f
}

func describe(schema node) string {
	if values := schema.at("enum").texts(); len(values) > 0 {
		return schema.text("description") + " One of `" + strings.Join(values, "`, `") + "`."
	}
	return schema.text("description")
}

// typeOf puts a schema's type in words, and names the shared object that it is built on, if any.
func typeOf(schema node) (words, shared string) {
	if target := schema.own("$ref"); target.Node != nil && schema.at("properties").Node != nil {
		return path.Base(target.Value), path.Base(target.Value)
	}
	if items := schema.at("items"); items.Node != nil {
		words, shared = typeOf(items)
		return "list of " + words, shared
	}
	for _, part := range schema.at("allOf").items() {
		if rows := part.at("properties", "data", "items"); rows.Node != nil {
			words, shared = typeOf(rows)
			return "page of " + words, shared
		}
	}
	choices := schema.at("type").texts()
	for _, choice := range slices.Concat(schema.at("oneOf").items(), schema.at("anyOf").items()) {
		words, name := typeOf(choice)
		choices, shared = append(choices, words), cmp.Or(shared, name)
	}
	return strings.Join(choices, " or "), shared
}

var (
	codeSpan = regexp.MustCompile("`([^`]+)`")
	boldSpan = regexp.MustCompile(`\*\*([^*]+)\*\*`)
)

// prose renders the little Markdown that descriptions use: paragraphs, `code` and **bold**.
func prose(text string) template.HTML {
	var out strings.Builder
	for paragraph := range strings.SplitSeq(strings.TrimSpace(template.HTMLEscapeString(text)), "\n\n") {
		paragraph = boldSpan.ReplaceAllString(paragraph, "<strong>$1</strong>")
		out.WriteString("<p>" + codeSpan.ReplaceAllString(paragraph, "<code>$1</code>") + "</p>")
	}
	return template.HTML(out.String()) //nolint:gosec // escaped above, before the tags were added
}
