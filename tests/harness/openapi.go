package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"orderd/docs"
)

// spec checks answers against the OpenAPI file. kin-openapi's own check compiles a schema anew for every
// answer, so this one finds the schema with kin-openapi and compiles it once, with the validator beneath it.
type spec struct {
	document *openapi3.T
	paths    []pathPattern

	mu       sync.Mutex
	compiler *jsonschema.Compiler
	schemas  map[*openapi3.SchemaRef]*jsonschema.Schema
}

type pathPattern struct {
	pattern *regexp.Regexp
	item    *openapi3.PathItem
}

// OpenAPI returns the parsed docs/openapi.yaml. Do not change it.
func OpenAPI(tb testing.TB) *openapi3.T {
	tb.Helper()
	return loadSpec(tb).document
}

func loadSpec(tb testing.TB) *spec {
	tb.Helper()
	s, err := theSpec()
	require.NoError(tb, err)
	return s
}

var theSpec = sync.OnceValues(func() (*spec, error) {
	document, err := openapi3.NewLoader().LoadFromData(docs.OpenAPI)
	if err != nil {
		return nil, err
	}
	s := &spec{document: document, compiler: jsonschema.NewCompiler(), schemas: map[*openapi3.SchemaRef]*jsonschema.Schema{}}
	// A file's name may hold slashes; no other parameter does.
	parameter := regexp.MustCompile(`\{\w+\}`)
	for _, path := range document.Paths.InMatchingOrder() {
		pattern := parameter.ReplaceAllString(strings.ReplaceAll(path, "{file}", ".+"), "[^/]+")
		s.paths = append(s.paths, pathPattern{regexp.MustCompile("^" + pattern + "$"), document.Paths.Value(path)})
	}
	s.compiler.AssertFormat()
	return s, s.addResource("schemas", M{"components": M{"schemas": document.Components.Schemas}})
})

func (s *spec) check(method, target string, r *Response) error {
	if method == http.MethodHead || method == http.MethodOptions || r.Header.Get("Content-Encoding") != "" {
		return nil // no body, or none that can be read as it is
	}
	operation := s.operation(method, target)
	response, err := s.response(operation, r.Status)
	if err != nil {
		return err
	}
	for name, header := range response.Headers {
		if header.Value.Required && r.Header.Get(name) == "" {
			return fmt.Errorf("the header %s is missing", name)
		}
	}
	if len(response.Content) == 0 && r.Body == "" {
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	content := response.Content.Get(mediaType)
	if content == nil {
		return fmt.Errorf("the content type %q is not listed", mediaType)
	}
	if content.Schema == nil || !strings.HasSuffix(mediaType, "json") || mediaType == "application/x-ndjson" {
		return nil
	}
	body, err := r.decode()
	if err != nil {
		return err
	}
	schema, err := s.compile(content.Schema)
	if err != nil {
		return err
	}
	if err := schema.Validate(body); err != nil {
		return err
	}
	if operation != nil && mediaType == "application/problem+json" {
		return s.checkProblem(operation, r.Code())
	}
	return nil
}

// checkProblem keeps the errors that /docs lists for a route complete.
func (s *spec) checkProblem(operation *openapi3.Operation, code string) error {
	own, listed := operation.Extensions["x-problems"].([]any)
	common := s.document.Components.Schemas["CommonProblem"].Value.Enum
	if listed && !slices.Contains(slices.Concat(own, common), any(code)) {
		return fmt.Errorf("the problem %s is not in x-problems of %s", code, operation.OperationID)
	}
	return nil
}

// operation returns nil if the file has no such route.
func (s *spec) operation(method, target string) *openapi3.Operation {
	path, _, _ := strings.Cut(target, "?")
	for _, candidate := range s.paths {
		if operation := candidate.item.Operations()[method]; operation != nil && candidate.pattern.MatchString(path) {
			return operation
		}
	}
	return nil
}

// response returns what the file says of an answer. Where it has no such route, only a refusal is right.
func (s *spec) response(operation *openapi3.Operation, status int) (*openapi3.Response, error) {
	if operation == nil {
		if status < http.StatusBadRequest {
			return nil, errors.New("the route is not listed")
		}
		return s.document.Components.Responses["Problem"].Value, nil
	}
	response := operation.Responses.Status(status)
	if response == nil && status >= http.StatusBadRequest {
		response = operation.Responses.Default()
	}
	if response == nil {
		return nil, fmt.Errorf("the status %d is not listed", status)
	}
	return response.Value, nil
}

func (s *spec) compile(ref *openapi3.SchemaRef) (schema *jsonschema.Schema, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.schemas[ref] == nil {
		name := fmt.Sprintf("%p", ref)
		if err := s.addResource(name, ref); err != nil {
			return nil, err
		}
		s.schemas[ref], err = s.compiler.Compile(resourceURL(name))
	}
	return s.schemas[ref], err
}

// addResource hands the compiler a part of the file, with its references pointed at the part named "schemas".
func (s *spec) addResource(name string, part any) error {
	text, err := json.Marshal(part)
	if err != nil {
		return err
	}
	text = bytes.ReplaceAll(text, []byte(`"#/components/`), []byte(`"schemas#/components/`))
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return err
	}
	return s.compiler.AddResource(resourceURL(name), value)
}

func resourceURL(name string) string { return "file:///openapi/" + name }
