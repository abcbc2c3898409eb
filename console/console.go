// Package console serves what orderd shows in a browser: the console, the JavaScript client, the API reference
// and a page for each problem.
//
// Everything is embedded, and nothing here needs a credential: the console is static files that call the public API
// with the key its user types. The files in web/ are served as they are written, with no build step.
package console

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/bojanz/currency"
	"github.com/go-json-experiment/json"
)

// Problem is one kind of error, as its page explains it.
type Problem struct {
	Code   string
	Status int
	Title  string
	Cause  string
	Remedy string
}

// policy lets a page load and call its own origin only, and forbids every way of turning a string into markup or code.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed web/*.html web/*.css web/*.js web/*.svg templates
var files embed.FS

// contentTypes is fixed because package mime asks the host, and a browser refuses a module that is served as text/plain.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
}

// redirects lead to the console. The one from / is temporary, or a browser would keep it for whatever uses the port next.
var redirects = map[string]int{"/": http.StatusFound, "/console": http.StatusMovedPermanently}

// Handler serves /, /console/, /console/{file}, /docs and /problems/{code}, and hands any other path to notFound.
func Handler(openAPI []byte, problems []Problem, notFound http.Handler) http.Handler {
	// Built at the first visit, so that a server that nobody browses never parses the OpenAPI file.
	build := sync.OnceValue(func() site { return newSite(openAPI, problems) })

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := redirects[r.URL.Path]; status != 0 {
			http.Redirect(w, r, "/console/", status)
			return
		}
		p, ok := build()[r.URL.Path]
		if !ok {
			notFound.ServeHTTP(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Type", p.contentType)
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		// Names carry no hash, so a browser must ask each time, or it would mix modules of two releases.
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", p.etag)
		if r.URL.Path == "/console/orderd.js" {
			header.Set("Access-Control-Allow-Origin", "*") // the client is public; what it may call is --cors-origins' to say
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(p.body))
	})
}

type page struct {
	body        []byte
	contentType string
	etag        string
}

// site holds each page under its path.
type site map[string]page

func newSite(openAPI []byte, problems []Problem) site {
	s := site{}
	for _, name := range must(fs.Glob(files, "web/*")) {
		s.add("/console/"+path.Base(name), path.Ext(name), must(files.ReadFile(name)))
	}
	s["/console/"] = s["/console/index.html"]
	s.add("/console/currencies.json", ".json", must(json.Marshal(decimals(), json.Deterministic(true))))

	templates := must(template.New("").Funcs(template.FuncMap{"prose": prose}).ParseFS(files, "templates/*"))
	s.add("/docs", ".html", must(render(templates, "reference.html", must(newReference(openAPI, problems)))))
	for _, p := range problems {
		s.add("/problems/"+p.Code, ".html", must(render(templates, "problem.html", p)))
	}
	return s
}

func (s site) add(urlPath, extension string, body []byte) {
	sum := sha256.Sum256(body)
	// Weak, because the answer may be compressed on its way out.
	s[urlPath] = page{body: body, contentType: contentTypes[extension], etag: fmt.Sprintf(`W/"%x"`, sum[:12])}
}

// decimals gives each currency's decimals by ISO 4217. Browsers cannot: they give the forint and the rupiah none,
// which would show such amounts a hundred times too large.
func decimals() map[string]uint8 {
	digits := map[string]uint8{}
	for _, code := range currency.GetCurrencyCodes() {
		digits[code], _ = currency.GetDigits(code)
	}
	return digits
}

func render(templates *template.Template, name string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

// must is for work on embedded files, which fails in every test or never.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
