package server

import (
	"net/http"

	"orderd/console"
	"orderd/docs"
	"orderd/internal/access"
	"orderd/internal/httpapi"
	"orderd/problem"
)

// pageRoutes serves what is the same for everyone: the console's files and the documentation.
func pageRoutes() []httpapi.Route {
	kinds := make([]console.Problem, len(problem.Kinds))
	for i, k := range problem.Kinds {
		kinds[i] = console.Problem{Code: k.Code, Status: k.Status, Title: k.Title, Cause: k.Cause, Remedy: k.Remedy}
	}
	pages := httpapi.Serve(console.Handler(docs.OpenAPI, kinds, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		problem.NotFound.New("There is no such page.").Write(w, w.Header().Get("X-Request-ID"))
	})))
	routes := []httpapi.Route{{Method: "GET", Path: "/openapi.yaml", Roles: access.Public, Handle: httpapi.Serve(http.HandlerFunc(openAPI))}}
	for _, path := range []string{"/", "/console", "/console/", "/console/{file}", "/docs", "/problems/{code}"} {
		routes = append(routes, httpapi.Route{Method: "GET", Path: path, Roles: access.Public, Handle: pages})
	}
	return routes
}

func openAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = w.Write(docs.OpenAPI) // fails only if the client has left
}
